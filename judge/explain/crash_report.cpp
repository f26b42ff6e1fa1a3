#include <algorithm>

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "explain/diagnosis.hpp"
#include "source/lexer.hpp"

namespace judge::explain {
namespace {

/// A call in the student's code.
struct Frame {
  Place place;
  std::size_t column = 0;  ///< In bytes from 1, or 0.
};

/// `dist[r]` and `c`, of `dist[r][c]`.
struct Subscript {
  std::string array;
  std::string index;
};

/// The place of the bracket that the one at `close` closes.
std::optional<std::size_t> openingOf(const std::string& code, std::size_t close) {
  int depth = 0;
  for (std::size_t at = close + 1; at-- > 0;) {
    if (code[at] == ']') ++depth;
    if (code[at] == '[' && --depth == 0) return at;
  }
  return std::nullopt;
}

/// GCC's column is that of the opening bracket in C, and of the closing one in C++.
std::optional<Subscript> subscriptAt(const std::string& code, std::size_t column) {
  if (column < 1 || column > code.size()) return std::nullopt;
  const std::size_t at = column - 1;
  std::size_t close = at;
  while (code[at] == '[' && close < code.size() && (code[close] != ']' || openingOf(code, close) != at))
    ++close;
  if (code[close] != ']') return std::nullopt;
  const std::optional<std::size_t> open = openingOf(code, close);
  std::optional<std::size_t> first = open;
  while (first && *first > 0 && code[*first - 1] == ']') first = openingOf(code, *first - 1);
  if (!first) return std::nullopt;
  std::size_t start = *first;
  while (start > 0 && source::isIdentifierByte(code[start - 1])) --start;
  if (start == *first) return std::nullopt;
  return Subscript{code.substr(start, *open - start),
                   std::string(trimmed(code.substr(*open + 1, close - *open - 1)))};
}

/// The line of a comparison of `name` that closely follows the access, if none comes just before it.
std::optional<int> lateCheckOf(const std::string& name, const Frame& frame, const OwnSources& sources) {
  const Place& place = frame.place;
  constexpr int kNearLines = 2;
  static const Pattern identifier(R"(\A[A-Za-z_]\w*\z)");
  static const Pattern loop(R"(\b(for|while)\b)");
  if (!identifier.find(name)) return std::nullopt;
  const Pattern comparison(fmt::format(R"((?<![\w.]){0}\s*[<>](?![<>])|(?<![<>-])[<>]=?\s*{0}\b)", name));
  const std::string code = sources.codeAt(place.file, place.line);
  std::string before = code.substr(0, frame.column);
  for (int back = 1; back <= kNearLines; ++back)
    before += " " + sources.codeAt(place.file, place.line - back);
  if (comparison.find(before)) return std::nullopt;
  for (int line = place.line; line <= place.line + kNearLines; ++line) {
    const std::string after =
        line == place.line ? code.substr(frame.column) : sources.codeAt(place.file, line);
    if (loop.find(after)) break;
    if (comparison.find(after)) return line;
  }
  return std::nullopt;
}

/// The index and the array, as far as `report` and the source show them, and whether its check comes too
/// late.
void addIndexDetails(Finding& finding, const Frame& frame, const std::string& report,
                     const OwnSources& sources) {
  static const Pattern numbers(
      R"((?:[Ii]ndex |__n \(which is )(-?\d{1,20})(?: out of bounds for (?:length (\d+)|type '[^\[\n]*\[(\d+)\])?)"
      R"(|\) >= this->size\(\) \(which is (\d+)))");
  const auto match = numbers.find(report);
  if (!match) return;
  const std::string& index = match->groups[1];
  const std::string size = match->groups[2] + match->groups[3] + match->groups[4];
  const auto subscript = subscriptAt(sources.codeAt(frame.place.file, frame.place.line), frame.column);
  const std::string access = fmt::format("{}[{}]", subscript ? subscript->array : "", index);
  addDetail(finding, subscript ? "index-of-array" : "index-value", {{"access", access}, {"index", index}});
  if (const auto check = subscript ? lateCheckOf(subscript->index, frame, sources) : std::nullopt) {
    addDetail(finding, "late-check", {{"name", subscript->index}, {"check", std::to_string(*check)}});
  } else if (!size.empty()) {
    addDetail(finding, "index-range", {{"size", size}});
  }
}

constexpr int kRecursiveFrames = 10;

struct CrashReport {
  std::string text;           ///< From the line that names the fault.
  std::vector<Frame> frames;  ///< The student's, innermost first.
  std::string fallback;       ///< Its sentence, if crashes.yaml has none.
};

std::vector<Frame> framesIn(const std::string& text, const Pattern& frame, const OwnSources& sources) {
  std::vector<Frame> frames;
  for (const Pattern::Match& match : frame.findAll(text)) {
    const auto numberAt = [&](std::size_t group) {
      return static_cast<int>(std::min(parseNumber(match.groups[group]).value_or(0), 1e9));
    };
    const auto place = sources.placeOf({match.groups[1], numberAt(2)});
    // Code that the compiler adds is given a line that has none, often the first.
    const std::string code(trimmed(place ? sources.codeAt(place->file, place->line) : ""));
    if (!code.empty() && !code.starts_with("#include"))
      frames.push_back({*place, static_cast<std::size_t>(numberAt(3))});
  }
  return frames;
}

std::optional<CrashReport> pythonReport(const std::string& errors, const OwnSources& sources) {
  static const Pattern frame(R"re(^  File "(.+)", line (\d+)())re");
  static const Pattern exception(R"(^[A-Za-z_])");
  const std::size_t start = errors.rfind("Traceback (most recent call last):\n");
  if (start == std::string::npos) return std::nullopt;
  const std::string traceback = errors.substr(errors.find('\n', start) + 1);
  const auto named = exception.find(traceback);
  if (!named) return std::nullopt;
  CrashReport report{traceback.substr(named->begin), framesIn(traceback, frame, sources), "exception"};
  std::ranges::reverse(report.frames);
  return report;
}

std::optional<CrashReport> javaReport(const std::string& errors, const OwnSources& sources) {
  static const Pattern frame(R"(^\tat (?!java\.|jdk\.)[^(\n]*\((.+\.java):(\d+)()\))");
  std::size_t start = errors.rfind("Exception in thread \"");
  if (start == std::string::npos) return std::nullopt;
  if (const std::size_t cause = errors.rfind("\nCaused by: "); cause != std::string::npos && cause > start)
    start = cause + 1;
  return CrashReport{errors.substr(start), framesIn(errors.substr(start), frame, sources), "exception"};
}

std::optional<CrashReport> nativeReport(const std::string& errors, const OwnSources& sources) {
  static const Pattern frame(R"(^ +#\d+ 0x\w+ in .*? (/.+?):(\d+)(?::(\d+))?$)");
  static const Pattern undefined(R"(^(.+?):(\d+):(\d+): runtime error: )");
  static const Pattern assertion(R"(judge\.out: (.+?):(\d+)(): .*: Assertion `)");
  static const Pattern opening(
      R"(: runtime error: |: Assertion [`']|terminate called after|ERROR: AddressSanitizer: )");
  const auto first = opening.find(errors);
  if (!first) return std::nullopt;
  CrashReport report{errors.substr(errors.rfind('\n', first->begin) + 1)};
  // Later stacks say where the memory came from.
  const std::size_t stack = report.text.find("    #0 ");
  if (stack != std::string::npos) report.text = report.text.substr(0, report.text.find("\n\n", stack));
  for (const Pattern* pattern : {&undefined, &assertion, &frame}) {
    if (report.frames.empty()) report.frames = framesIn(report.text, *pattern, sources);
  }
  return report;
}

std::string meaningOfCrash(const CrashReport& report) {
  static const auto meanings = [] {
    std::vector<std::pair<Pattern, std::string>> table;
    for (const Yaml& row : Yaml::parse(dataFile("explain/crashes.yaml"), "crashes.yaml").items()) {
      table.emplace_back(Pattern(row["says"].text()), row["means"].text());
    }
    return table;
  }();
  for (const auto& [pattern, key] : meanings) {
    if (pattern.find(report.text)) return key;
  }
  return report.fallback;
}

/// The innermost frame is wherever the stack happened to end, and not the call that filled it.
Finding stackOverflowIn(const CrashReport& report) {
  std::map<Place, int> counts;
  const bool isPython = report.text.starts_with("RecursionError");
  // Python folds repeated frames, but keeps three of them.
  for (const Frame& frame : report.frames) ++counts[frame.place];
  const auto most = std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; });
  if (most->second < kRecursiveFrames && !isPython)
    return findingAt(report.frames.front().place, "large-locals");
  return findingAt(most->first, "recursion");
}

}  // namespace

std::optional<Finding> crashIn(const std::string& errors, const OwnSources& sources) {
  for (const auto read : {pythonReport, javaReport, nativeReport}) {
    const std::optional<CrashReport> report = read(errors, sources);
    if (!report || report->frames.empty()) continue;
    const std::string key = meaningOfCrash(*report);
    if (key.empty()) continue;
    if (key == "recursion") return stackOverflowIn(*report);
    Finding finding = findingAt(report->frames.front().place, key);
    if (key == "index") addIndexDetails(finding, report->frames.front(), report->text, sources);
    static const Pattern overflow(
        R"(signed integer overflow: (.{1,60}) cannot be represented in type '([\w ]+)')");
    if (const auto sum = overflow.find(report->text)) {
      addDetail(finding, "signed-overflow-of", {{"sum", sum->groups[1]}, {"type", sum->groups[2]}});
    }
    return finding;
  }
  return std::nullopt;
}

}  // namespace judge::explain
