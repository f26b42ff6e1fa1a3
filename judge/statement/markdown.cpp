#include "statement/markdown.hpp"

#include <cmark-gfm-core-extensions.h>
#include <duktape.h>
#include <unistd.h>

#include <limits>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/record.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "base/words.hpp"
#include "report/page_template.hpp"
#include "statement/bounded.hpp"

namespace judge::statement {

/// katex.min.js, which the build embeds.
const std::map<std::string_view, std::string_view>& katexFiles();

namespace {

constexpr std::size_t kLargestPicture = 16 * kMiB;
constexpr int kSecondsToConvert = 2;
constexpr std::int64_t kBytesToConvert = 512 * kMiB;

template <class Replace>
std::string withEachMatch(const std::string& text, const Pattern& pattern, const Replace& replace) {
  int steps = std::numeric_limits<int>::max();
  std::string result = pattern.replaceAll(text, replace, &steps);
  if (steps < 0) throw std::bad_alloc();  // What was not searched must not pass for harmless.
  return result;
}

std::string escaped(const std::string& text) {
  return replaced(base::escapedHtml(text), "\"", "&quot;");
}

/// KaTeX runs here and not in the reader's browser, so the page needs no script and no font.
duk_context* katexEngine() {
  static duk_context* const engine = [] {
    duk_context* started = duk_create_heap_default();
    const std::string script = std::string(katexFiles().begin()->second) +
                               "\n;(function (tex, alone) { return katex.renderToString(tex, {output: "
                               "'mathml', strict: 'ignore', displayMode: alone}); })";
    if (duk_peval_lstring(started, script.data(), script.size()) != 0)
      throw JudgeError("KaTeX does not load: {}", duk_safe_to_string(started, -1));
    return started;
  }();
  return engine;
}

std::string mathmlOf(const std::string& tex, bool standsAlone) {
  duk_context* const engine = katexEngine();
  duk_dup_top(engine);
  duk_push_lstring(engine, tex.data(), tex.size());
  duk_push_boolean(engine, standsAlone ? 1 : 0);
  const bool failed = duk_pcall(engine, 2) != 0;
  std::string result = duk_safe_to_string(engine, -1);
  duk_pop(engine);
  if (failed) throw OperatorError("{}", printableLine(result));
  return result;
}

/// The patterns are members, so that they are compiled before the process is copied: that takes locks.
class Converter {
 public:
  Converter(fs::path file, std::vector<std::string>& warnings)
      : file_(std::move(file)), warnings_(warnings) {}

  std::string htmlOf(const std::string& markdown) {
    // Markdown would take the stars and bars of a formula for its own, so a marker stands in meanwhile.
    const std::string text = withEachMatch(markdown, formula_, [&](const Pattern::Groups& groups) {
      if (groups[0][0] != '$' || groups[0] == "$") return groups[0];
      formulas_.push_back(groups);
      return fmt::format("\uE000{}\uE001", formulas_.size() - 1);
    });
    constexpr int kOptions = CMARK_OPT_FOOTNOTES | CMARK_OPT_UNSAFE;
    const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(cmark_parser_new(kOptions),
                                                                        cmark_parser_free);
    for (const char* name : {"table", "strikethrough"})
      cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension(name));
    cmark_parser_feed(parser.get(), text.data(), text.size());
    const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document(cmark_parser_finish(parser.get()),
                                                                      cmark_node_free);
    const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk(cmark_iter_new(document.get()),
                                                                  cmark_iter_free);
    for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
      if (event == CMARK_EVENT_ENTER) mend(cmark_iter_get_node(walk.get()));
    }
    const std::unique_ptr<char, void (*)(void*)> html(
        cmark_render_html(document.get(), kOptions, cmark_parser_get_syntax_extensions(parser.get())),
        std::free);
    // A marker inside a tag is in a title or a picture's description.
    return withEachMatch(html.get(), tagOrMarker_, [&](const Pattern::Groups& groups) {
      return groups[1].empty() ? withSources(groups[0], escaped) : formulaHtml(std::stoul(groups[1]));
    });
  }

 private:
  void warn(const std::string& text) { warnings_.push_back(file_.string() + ": " + text); }

  std::string withSources(const std::string& text, std::string (*spelt)(const std::string&) = nullptr) const {
    return withEachMatch(text, marker_, [&](const Pattern::Groups& groups) {
      const std::size_t index = std::stoul(groups[1]);
      const std::string source = index < formulas_.size() ? formulas_[index][0] : "";
      return spelt != nullptr ? spelt(source) : source;
    });
  }

  std::string formulaHtml(std::size_t index) {
    if (index >= formulas_.size()) return "";
    const Pattern::Groups& groups = formulas_[index];
    try {
      return mathmlOf(groups[1] + groups[2], !groups[1].empty());
    } catch (const OperatorError& fault) {
      warn(
          fmt::format("the formula {} is shown as it was typed: {}", printableLine(groups[0]), fault.what()));
      return "<code>" + escaped(groups[0]) + "</code>";
    }
  }

  std::string pictureAt(const std::string& address) {
    static const std::map<std::string, std::string> types{{".png", "png"},   {".jpg", "jpeg"},
                                                          {".jpeg", "jpeg"}, {".gif", "gif"},
                                                          {".webp", "webp"}, {".svg", "svg+xml"}};
    if (address.starts_with("data:image/")) return address;
    const fs::path path = (file_.parent_path() / replaced(address, "%20", " ")).lexically_normal();
    const auto type = types.find(lowerExtension(path));
    std::error_code missing;
    if (type != types.end() && isWithin(path, file_.parent_path().lexically_normal()) &&
        fs::is_regular_file(path, missing) && access(path.c_str(), R_OK) == 0 &&
        fs::file_size(path) <= kLargestPicture)
      return fmt::format("data:image/{};base64,{}", type->second,
                         report::base64(readFile(path, kLargestPicture)));
    warn(
        fmt::format("'{}' is left out, as it is no PNG, JPEG, GIF, WebP or SVG file of up to 16 MiB in the "
                    "statement's folder",
                    printableLine(address)));
    return "";
  }

  /// Keeps the text, pictures, and plain tags without their attributes.
  std::string plainHtml(const std::string& html) {
    static const WordSet plain = wordSet(
        "b i u s em strong sub sup br hr p div center code kbd tt pre blockquote ul ol li table tr td th h2 "
        "h3 h4");
    return withEachMatch(html, tag_, [&](const Pattern::Groups& groups) -> std::string {
      const std::string name = lowerAscii(groups[3]);
      if (const auto found = source_.find(groups[4]); name == "img" && found)
        return "<img src=\"" + escaped(pictureAt(found->groups[1])) + "\">";
      return groups[0] == "<" ? "&lt;" : plain.contains(name) ? "<" + groups[2] + name + ">" : "";
    });
  }

  void mend(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_CODE || type == CMARK_NODE_CODE_BLOCK)
      cmark_node_set_literal(node, withSources(cmark_node_get_literal(node)).c_str());
    if (type == CMARK_NODE_HTML_INLINE || type == CMARK_NODE_HTML_BLOCK)
      cmark_node_set_literal(node, plainHtml(cmark_node_get_literal(node)).c_str());
    if (type == CMARK_NODE_IMAGE) cmark_node_set_url(node, pictureAt(cmark_node_get_url(node)).c_str());
    if (type == CMARK_NODE_LINK && !harmlessLink_.find(cmark_node_get_url(node)))
      cmark_node_set_url(node, "#");
  }

  /// A price's sign matches by itself, so that it opens no formula.
  const Pattern formula_{
      R"(\\.|\$\$([^`]+?)\$\$)"
      R"(|\$(?= ?\d[^$\\]*+(?<=[\s(\[“"*/])\$(?:[^\s.,;:)]| \d)))"  // The next sign opens something: $5 for
                                                                    // $n$.
      R"(|\$(?=\d[^$\\]*?[\p{Han}，。、]))"                         // Chinese has no spaces to tell by.
      R"(|(?<=[\dA-Z])\$(?=[\s.,;)]))"                              // 5$, or US$ 5.
      R"(|\$((?:[^$`\n\\]|\\.|\n(?!\n))++)\$(?!\d))"};
  const Pattern tagOrMarker_{R"(<[^>]*+>|\uE000(\d{1,9})\uE001)"};
  const Pattern marker_{R"(\uE000(\d{1,9})\uE001)"};
  const Pattern tag_{
      R"((?is)<!--.*?(?:-->|\z)|<(script|style)\b.*?(?:</\1>|\z)|<(/?)([a-z]\w*+)([^<>]*+)>|<)"};
  const Pattern source_{R"re((?i)\bsrc\s*=\s*["']?([^"'\s]++))re"};
  const Pattern harmlessLink_{R"((?i)\A(?:https?:|mailto:|#))"};
  fs::path file_;
  std::vector<std::string>& warnings_;
  std::vector<Pattern::Groups> formulas_;  ///< Each as typed, then its TeX if displayed, or if inline.
};

}  // namespace

std::string markdownHtml(const std::string& markdown, const fs::path& file,
                         std::vector<std::string>& warnings) {
  static std::once_flag once;
  std::call_once(once, cmark_gfm_core_extensions_ensure_registered);
  if (markdown.find('$') != std::string::npos) katexEngine();
  // Neither cmark nor KaTeX has a limit, and a few hundred bytes can keep them busy for hours.
  std::vector<std::string> parts;
  Converter converter(file, parts);
  const std::optional<std::string> record = runBounded(kSecondsToConvert, kBytesToConvert, [&] {
    parts.push_back(converter.htmlOf(markdown));
    return toRecord(parts);
  });
  if (!record) {
    throw OperatorError("{}: takes over {} s or {} MiB to convert; simplify its tables, formulas or nesting",
                        file, kSecondsToConvert, kBytesToConvert / kMiB);
  }
  parts = fromRecord<std::vector<std::string>>(*record);
  warnings.insert(warnings.end(), parts.begin(), parts.end() - 1);
  return std::move(parts.back());
}

}  // namespace judge::statement
