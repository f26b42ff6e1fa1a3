#include "report/gradescope.hpp"

#include "base/text.hpp"
#include "report/json_document.hpp"
#include "report/terminal.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

OrderedJson gradescopeTest(const std::string& name, bool passed, const std::string& output) {
  return {{"name", name},
          {"status", passed ? "passed" : "failed"},
          {"output", printable(output)},
          {"output_format", "text"},
          {"visibility", "visible"}};
}

void addVisibleTests(JsonDocument& document, const Verdict& shown) {
  for (const GroupResult& group : shown.groups) {
    OrderedJson entry =
        gradescopeTest("group " + group.name,
                       group.verdict == Result::AC && !isPartial(group.verdict, group.score, group.maxScore),
                       std::string(meaningOf(group.verdict, group.score, group.maxScore)));
    if (group.score) entry["score"] = jsonNumber(group.score);
    if (group.maxScore) entry["max_score"] = jsonNumber(group.maxScore);
    document.item(entry);
  }
  for (const TestResult& test : shown.tests) {
    const std::string output =
        std::string(meaningOf(test)) + (test.message.empty() ? "" : "\n" + test.message);
    document.item(gradescopeTest(test.name, test.verdict == Result::AC && !test.partial, output));
  }
}

JsonDocument startResults(std::optional<double> score, const std::string& output) {
  JsonDocument document;
  if (score) document.field("score", jsonNumber(score));
  document.field("output", printable(trimmed(output)));
  // The default format would render a student's HTML.
  document.field("output_format", "text");
  document.field("stdout_visibility", "hidden");
  return document;
}

}  // namespace

std::string gradescopeResults(const Verdict& verdict) {
  const Verdict shown = forFeedback(verdict);
  JsonDocument document = startResults(shown.score, headlineOf(shown) + "\n\n" + verdictNotes(shown));
  if (!shown.score) return document.finish();
  document.openList("tests");
  addVisibleTests(document, shown);
  document.closeList();
  return document.finish();
}

std::string gradescopeFailure(const std::string& cause) {
  return startResults({}, "The judge could not grade this work, so it has no score.\n\n" + cause).finish();
}

}  // namespace judge::report
