#include <algorithm>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "explain/diagnosis.hpp"
#include "source/diagnostics.hpp"

namespace judge::explain {
namespace {

bool hasCallOf(const std::string& name, const OwnSources& sources) {
  const Pattern call(fmt::format(R"(\b{}\s*\()", name));
  return std::ranges::any_of(
      sources.lines(), [&](const auto& file) { return call.find(joined(file.second, "\n")).has_value(); });
}

/// The first function or variable that the linker lacks: its whole name, its last part, and a `(` after it.
std::optional<Pattern::Match> missingNameIn(const std::string& said) {
  static const Pattern name(R"(\A((?:\w+::)*(~?\w+))(?![\w ])(\(?))");
  for (const auto& [isMissing, symbol] : source::linkErrorsIn(said)) {
    if (auto match = name.find(symbol); match && isMissing) return match;
  }
  return std::nullopt;
}

Finding missingMainIn(const OwnSources& sources) {
  static const Pattern definition(R"(\b(?:int|void)\s+([A-Za-z_]\w*)\s*\()");
  for (const auto& [file, lines] : sources.lines()) {
    for (std::size_t at = 0; at < lines.size(); ++at) {
      const auto match = definition.find(lines[at]);
      if (!match) continue;
      const std::string& name = match->groups[1];
      const std::string lower = lowerAscii(name);
      if (name == "main") return findingAt({}, "main-not-usable");
      if (!std::ranges::is_permutation(lower, std::string("main")) && !nearestWord(lower, {"main"})) continue;
      Finding finding = findingAt({file, static_cast<int>(at) + 1}, "missing-main");
      finding.note = sentenceAt(finding.place, "main-misspelt", {{"name", name}});
      return finding;
    }
  }
  return findingAt({}, "missing-main");
}

}  // namespace

Finding buildFailureOf(const grading::Graded& graded) {
  const std::string& message = graded.verdict.compile.message;
  const OwnSources sources(graded);
  if (const Annotation* cell = graded.verdict.first(Annotation::FailedCell))
    return findingAt(cell->place, "compile-error");
  for (const auto& [level, named, words, text] : source::diagnosticsIn(message)) {
    if (level != source::Diagnostic::Error || named.file.empty() || !source::linkErrorsIn(words).empty())
      continue;
    if (const auto place = sources.placeOf(named)) return findingAt(*place, "compile-error");
    break;
  }
  const auto missing = missingNameIn(message);
  if ((missing && missing->groups[1] == "main") ||
      message.find("no class has the method") != std::string::npos)
    return missingMainIn(sources);
  static const Pattern lacked(R"(error: the tests use `([\w:.]+)`, which)");
  if (const auto name = lacked.find(message))
    return findingAt({}, "undefined-name", {{"name", name->groups[1]}});
  if (!missing) return findingAt({}, "not-built");
  // A name that the student's code lacks may come from the teacher's, and be a variable.
  const bool isFunction = !missing->groups[3].empty() || hasCallOf(missing->groups[2], sources);
  return findingAt({}, isFunction ? "undefined-function" : "undefined-name", {{"name", missing->groups[1]}});
}

}  // namespace judge::explain
