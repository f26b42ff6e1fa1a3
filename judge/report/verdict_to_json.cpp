#include "report/json_document.hpp"
#include "report/verdict_json.hpp"

namespace judge::report {
namespace {

JsonDocument startVerdict(const std::string& student, const std::string& problem) {
  JsonDocument document;
  document.field("schema", kResultsSchema);
  document.field("student", student);
  document.field("problem", problem);
  return document;
}

OrderedJson sourceJson(const Verdict& verdict) {
  OrderedJson json{
      {"files", OrderedJson::array()}, {"sha256", verdict.sha256}, {"texts", OrderedJson::array()}};
  for (const SourceFile& file : verdict.sources) {
    json["files"].push_back(file.name);
    json["texts"].push_back(file.text);
  }
  return json;
}

OrderedJson habitJson(const Habit& habit) {
  return {{"name", habit.name},
          {"file", habit.file},
          {"line", habit.line},
          {"advice", habit.advice},
          {"adapted", habit.adapted}};
}

OrderedJson groupJson(const GroupResult& group) {
  return {{"name", group.name},
          {"verdict", nameOf(group.verdict)},
          {"score", jsonNumber(group.score)},
          {"max_score", jsonNumber(group.maxScore)}};
}

/// Runs for every test of a class, so it appends to the fields directly: a braced list costs several times
/// more.
OrderedJson testJson(const TestResult& test, Audience audience) {
  OrderedJson::object_t fields;
  fields.reserve(11);
  fields.emplace_back("name", test.name);
  fields.emplace_back("verdict", nameOf(test.verdict));
  if (test.secret && audience == Audience::Student) return fields;
  fields.emplace_back("cpu_ms", test.cpuMs);
  fields.emplace_back("wall_ms", test.wallMs);
  fields.emplace_back("memory_kib", test.memoryKib);
  fields.emplace_back("exit_code", jsonNumber(test.exitCode));
  fields.emplace_back("signal", jsonNumber(test.signal));
  fields.emplace_back("message", test.message);
  if (!test.errorOutput.empty()) fields.emplace_back("stderr", test.errorOutput);
  fields.emplace_back("secret", test.secret);
  fields.emplace_back("cached", test.cached);
  return fields;
}

void addIfKnown(OrderedJson& json, const char* name, const std::string& text) {
  if (!text.empty()) json[name] = text;
}

OrderedJson explanationJson(const Explanation& explanation) {
  OrderedJson json = OrderedJson::object();
  addIfKnown(json, "summary", explanation.summary);
  addIfKnown(json, "file", explanation.file);
  if (explanation.line > 0) json["line"] = explanation.line;
  if (explanation.counterexample) json["counterexample"] = counterexampleJson(*explanation.counterexample);
  return json;
}

}  // namespace

OrderedJson counterexampleJson(const Counterexample& example) {
  OrderedJson json{{"input", example.input}, {"expected", example.expected}, {"output", example.output}};
  addIfKnown(json, "message", example.message);
  addIfKnown(json, "picture_svg", example.pictureSvg);
  addIfKnown(json, "picture_text", example.pictureText);
  return json;
}

std::string verdictJsonStart(const std::string& student, const std::string& problem) {
  return startVerdict(student, problem).start();
}

std::string verdictToJson(const Verdict& verdict, Audience audience) {
  JsonDocument document = startVerdict(verdict.student, verdict.problem);
  document.field("language", verdict.language);
  document.field("verdict", nameOf(verdict.verdict));
  if (!verdict.message.empty()) document.field("message", verdict.message);
  document.field("score", jsonNumber(verdict.score));
  document.field("max_score", jsonNumber(verdict.maxScore));
  document.field("passed", verdict.passed);
  document.field("total", verdict.total);
  document.field("limits", {{"time_ms", verdict.timeLimitMs}, {"memory_kib", verdict.memoryLimitKib}});
  document.field("isolation", verdict.isolation);
  document.field("cpu", verdict.cpu);
  document.field("cached", verdict.cached);
  const CompileResult& compile = verdict.compile;
  document.field("compile", {{"ok", compile.ok}, {"message", compile.message}, {"cached", compile.cached}});
  document.list("habits", verdict.habits, habitJson);
  document.list("groups", verdict.groups, groupJson);
  document.list("tests", verdict.tests, [&](const TestResult& test) { return testJson(test, audience); });
  if (verdict.explanation) document.field("explanation", explanationJson(*verdict.explanation));
  if (verdict.testGap && audience == Audience::Teacher) {
    document.field("test_gap", {{"counterexample", counterexampleJson(verdict.testGap->counterexample)},
                                {"command", verdict.testGap->command}});
  }
  document.field("source", sourceJson(verdict));
  return document.finish();
}

}  // namespace judge::report
