#include "base/pattern.hpp"
#include "base/text.hpp"
#include "explain/diagnosis.hpp"

namespace judge::explain {
namespace {

/// The first place where the student's code has `name` before a bracket.
std::optional<SourcePlace> firstCallOf(const std::string& name, const OwnSources& sources) {
  const Pattern call(fmt::format(R"(\b{}\s*\()", name));
  for (const auto& [file, lines] : sources.lines()) {
    for (std::size_t at = 0; at < lines.size(); ++at) {
      if (call.find(lines[at])) return SourcePlace{file, static_cast<int>(at) + 1};
    }
  }
  return std::nullopt;
}

Finding namingFinding(const SourcePlace& place, const std::string& key, const std::string& name) {
  Finding finding = findingAt(place, key);
  finding.kind.values["name"] = name;
  return finding;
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
      finding.note = namingFinding(finding.place, "main-misspelt", name).kind;
      return finding;
    }
  }
  return findingAt({}, "missing-main");
}

}  // namespace

Finding buildFailureOf(const grading::Graded& graded) {
  static const Pattern error(
      R"re(^(?:(.+?):(\d+):(?:\d+:)? (?:fatal )?error: (?!undefined reference)(.*)|  File "(.+)", line (\d+)))re");
  static const Pattern undefined(
      R"re((?:undefined reference to [`']|undefined symbol: )((?:\w+::)*(~?\w+))(?![\w ]))re");
  const std::string& message = graded.verdict.compile.message;
  const OwnSources sources(graded);
  if (const auto first = error.find(message)) {
    const std::vector<std::string>& parts = first->groups;
    if (const auto place = sources.placeOf(parts[1] + parts[4], parts[2] + parts[5]))
      return findingAt(*place, "compile-error");
  }
  const auto missing = undefined.find(message);
  if ((missing && missing->groups[1] == "main") ||
      message.find("no class has the method") != std::string::npos)
    return missingMainIn(sources);
  static const Pattern lacked(R"(error: the tests use `([\w:.]+)`, which)");
  if (const auto name = lacked.find(message)) return namingFinding({}, "undefined-name", name->groups[1]);
  if (!missing) return findingAt({}, "not-built");
  // A name that the student's code lacks may come from the teacher's, and be a variable.
  const bool isFunction = message[missing->end] == '(' || firstCallOf(missing->groups[2], sources);
  return namingFinding({}, isFunction ? "undefined-function" : "undefined-name", missing->groups[1]);
}

}  // namespace judge::explain
