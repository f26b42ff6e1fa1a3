#include "source/notebook_module.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/data.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "source/cells.hpp"
#include "source/lexer.hpp"
#include "source/magics.hpp"

namespace judge::source {
namespace {

std::string escapedForPython(std::string_view text) {
  return replaced(replaced(std::string(text), "\\", "\\\\"), "\"", "\\\"");
}

std::string pythonLiteral(std::string_view text) {
  return '"' + replaced(escapedForPython(text), "\n", "\\n") + '"';
}

std::string lineEndsOf(std::string_view text) {
  std::string ends(std::ranges::count(text, '\n'), '\n');
  return ends;
}

/// IPython takes the indent of a cell's first line off every line.
std::string withoutFirstIndent(std::string code) {
  const std::size_t first = code.find_first_not_of(" \t\n");
  if (first == std::string::npos) return code;
  const std::size_t start = code.rfind('\n', first) + 1;
  if (start == first) return code;
  std::string result;
  const std::string indent = code.substr(start, first - start);
  for (const std::string& line : splitLines(code))
    result += line.substr(line.starts_with(indent) ? indent.size() : 0) + "\n";
  return result;
}

std::string pythonOfCell(const Cell& cell) {
  const CellMagic whole = cellMagicOf(cell.code);
  if (whole.kind == CellMagic::Other) return lineEndsOf(cell.code);
  if (whole.kind == CellMagic::WritesBody) {
    return fmt::format("{}__import__('builtins').get_ipython().writefile({}, {}){}",
                       lineEndsOf(cell.code.substr(0, whole.begin)), pythonLiteral(whole.arguments),
                       pythonLiteral(cell.code.substr(std::min(whole.end + 1, cell.code.size()))),
                       lineEndsOf(cell.code.substr(whole.begin)));
  }
  const std::string script = std::string(cell.heading).append(cell.code);
  std::string python;
  std::size_t done = cell.heading.size();
  for (const Token& token : tokensOf(script, Syntax::Python, Comments::Keep)) {
    if (token.kind != TokenKind::Comment || token.text[0] == '#' || token.offset < done) continue;
    python.append(script, done, token.offset - done);
    done = token.end();
    const bool isOfCell = whole.kind == CellMagic::RunsBody && done == cell.heading.size() + whole.end;
    const bool isBeforeCode = done < script.size() && script[done] != '\n';
    if (isOfCell || isBeforeCode) continue;
    python += token.startsLine ? "pass" : token.text[0] == '!' ? "[]" : "None";
    python += lineEndsOf(token.text);
  }
  return withoutFirstIndent(python.append(script, done));
}

}  // namespace

std::string pythonOfCells(std::string_view script) {
  std::string python;
  for (const Cell& cell : cellsOf(script)) python.append(cell.heading).append(pythonOfCell(cell));
  return python;
}

std::string moduleOfCells(std::string_view script, bool readsOnlyStdin) {
  std::vector<std::string> headings;
  for (const Cell& cell : cellsOf(script)) headings.push_back(std::to_string(cell.headingLine));
  return fmt::format(
      "_cells = \"\"\"{}\"\"\"\n"
      "exec(compile({}, \"<notebook>\", \"exec\"), _runner := {{\"__name__\": \"notebook\"}})\n"
      "globals().pop(\"_runner\")[\"run\"](globals(), globals().pop(\"_cells\"), [{}], {})\n",
      escapedForPython(pythonOfCells(script)), pythonLiteral(dataFile("notebook/run_cells.py")),
      joined(headings, ", "), readsOnlyStdin ? "True" : "False");
}

std::string changedModuleLine(const std::string& line,
                              const std::function<std::string(std::string)>& change) {
  static const Pattern escape(R"(\\(.))");
  return escapedForPython(change(escape.replaceAll(line, [](const auto& groups) { return groups[1]; })));
}

}  // namespace judge::source
