#include "authoring/latex.hpp"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <cstdlib>
#include <memory>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace judge::authoring {

std::string latexOfMarkdown(const std::string& markdown) {
  // The parser knows no formulas, so each goes through it as a word. Code and escapes are matched to pass
  // them over.
  static const Pattern pieces(R"((?s)```.*?```|`[^`\n]*`|\\.|(\$\$.+?\$\$|\$[^\s$][^$]*?\$))");
  const auto standIn = [](std::size_t number) { return fmt::format("JUDGEFORMULA{}X", number); };
  std::vector<std::string> formulas;
  const std::string text = pieces.replaceAll(markdown, [&](const Pattern::Groups& groups) {
    if (groups[1].empty()) return groups[0];
    formulas.push_back(groups[1]);
    return standIn(formulas.size() - 1);
  });

  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(cmark_parser_new(CMARK_OPT_DEFAULT),
                                                                      cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), text.data(), text.size());
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(cmark_parser_finish(parser.get()),
                                                                    cmark_node_free);
  const std::unique_ptr<char, void (*)(void*)> rendered(
      cmark_render_latex(document.get(), CMARK_OPT_DEFAULT, 0), std::free);

  std::string latex = rendered.get();
  // Headings have no numbers, and tables do not float away.
  for (const auto& [from, to] : {std::pair("\\section{", "\\section*{"),
                                 {"\\subsection{", "\\section*{"},
                                 {"\\subsubsection{", "\\subsection*{"},
                                 {"{table}", "{center}"}})
    latex = replaced(std::move(latex), from, to);
  for (std::size_t number = 0; number < formulas.size(); ++number)
    latex = replaced(std::move(latex), standIn(number), formulas[number]);
  return latex;
}

}  // namespace judge::authoring
