#include "report/json_document.hpp"
#include "report/verdict_json.hpp"

namespace judge::report {
namespace {

std::optional<int> optionalInteger(const OrderedJson& json, const char* name) {
  const auto found = json.find(name);
  if (found == json.end() || found->is_null()) return std::nullopt;
  return found->get<int>();
}

SourceFiles readSources(const OrderedJson& json) {
  SourceFiles sources;
  for (const OrderedJson& name : json.at("files"))
    sources.push_back({name, json.at("texts").at(sources.size())});
  return sources;
}

Habit readHabit(const OrderedJson& json) {
  return {json.at("name"), json.at("file"), json.at("line"), json.at("advice"), json.at("adapted")};
}

GroupResult readGroup(const OrderedJson& json) {
  return {json.at("name"), resultNamed(json.at("verdict")), optionalNumber(json.at("score")),
          optionalNumber(json.at("max_score"))};
}

TestResult readTest(const OrderedJson& json) {
  return {.name = json.at("name"),
          .verdict = resultNamed(json.at("verdict")),
          .secret = json.value("secret", true),
          .cpuMs = json.value("cpu_ms", 0.0),
          .wallMs = json.value("wall_ms", 0.0),
          .memoryKib = json.value("memory_kib", std::int64_t{0}),
          .exitCode = optionalInteger(json, "exit_code"),
          .signal = optionalInteger(json, "signal"),
          .message = json.value("message", ""),
          .errorOutput = json.value("stderr", ""),
          .cached = json.value("cached", false)};
}

Counterexample readCounterexample(const OrderedJson& json) {
  return {.input = json.at("input"),
          .expected = json.at("expected"),
          .output = json.at("output"),
          .message = json.value("message", ""),
          .pictureSvg = json.value("picture_svg", ""),
          .pictureText = json.value("picture_text", "")};
}

Explanation readExplanation(const OrderedJson& json) {
  Explanation explanation{json.value("summary", ""), json.value("file", ""), json.value("line", 0)};
  if (json.contains("counterexample"))
    explanation.counterexample = readCounterexample(json["counterexample"]);
  return explanation;
}

Verdict readVerdict(const OrderedJson& json) {
  const OrderedJson& compile = json.at("compile");
  Verdict verdict{.student = json.at("student"),
                  .problem = json.at("problem"),
                  .language = json.at("language"),
                  .sources = readSources(json.at("source")),
                  .sha256 = json.at("source").at("sha256"),
                  .verdict = resultNamed(json.at("verdict")),
                  .message = json.value("message", ""),
                  .score = optionalNumber(json.at("score")),
                  .maxScore = optionalNumber(json.at("max_score")),
                  .passed = json.at("passed"),
                  .total = json.at("total"),
                  .timeLimitMs = json.at("limits").at("time_ms"),
                  .memoryLimitKib = json.at("limits").at("memory_kib"),
                  .isolation = json.at("isolation"),
                  .cpu = json.at("cpu"),
                  .cached = json.at("cached"),
                  .compile = {compile.at("ok"), compile.at("message"), compile.at("cached")}};
  for (const OrderedJson& habit : json.at("habits")) verdict.habits.push_back(readHabit(habit));
  for (const OrderedJson& group : json.at("groups")) verdict.groups.push_back(readGroup(group));
  for (const OrderedJson& test : json.at("tests")) verdict.tests.push_back(readTest(test));
  if (json.contains("explanation")) verdict.explanation = readExplanation(json["explanation"]);
  if (const auto gap = json.find("test_gap"); gap != json.end()) {
    verdict.testGap = TestGap{readCounterexample(gap->at("counterexample")), gap->at("command")};
  }
  return verdict;
}

}  // namespace

Verdict verdictFromJson(std::string_view text, const std::string& file) {
  Verdict verdict;
  readJsonDocument(text, file, "a verdict", [&](const OrderedJson& json) { verdict = readVerdict(json); });
  return verdict;
}

}  // namespace judge::report
