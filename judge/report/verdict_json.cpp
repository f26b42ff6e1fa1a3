#include "report/verdict_json.hpp"

#include "report/json_document.hpp"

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

OrderedJson deductionJson(const Deduction& deduction) {
  return {{"rule", deduction.rule},
          {"points", jsonNumber(std::optional(deduction.points))},
          {"file", deduction.file},
          {"line", deduction.line},
          {"message", deduction.message}};
}

OrderedJson groupJson(const GroupResult& group) {
  return {{"name", group.name},
          {"verdict", nameOf(group.verdict)},
          {"score", jsonNumber(group.score)},
          {"max_score", jsonNumber(group.maxScore)}};
}

OrderedJson excerptJson(const Excerpt& excerpt) {
  OrderedJson::object_t fields;
  fields.emplace_back("text", excerpt.text);
  if (excerpt.firstLine != 1) fields.emplace_back("first_line", excerpt.firstLine);
  if (excerpt.isCutBefore) fields.emplace_back("cut_before", true);
  if (excerpt.isCutAfter) fields.emplace_back("cut_after", true);
  if (excerpt.differsAt) fields.emplace_back("differs_at", *excerpt.differsAt);
  return fields;
}

OrderedJson evidenceJson(const Evidence& evidence) {
  OrderedJson::object_t fields;
  fields.reserve(6);
  if (evidence.input) fields.emplace_back("input", excerptJson(*evidence.input));
  if (evidence.expected) fields.emplace_back("expected", excerptJson(*evidence.expected));
  if (evidence.output) fields.emplace_back("output", excerptJson(*evidence.output));
  if (!evidence.arguments.empty()) fields.emplace_back("args", evidence.arguments);
  if (!evidence.file.empty()) fields.emplace_back("file", evidence.file);
  if (evidence.byChecker) fields.emplace_back("by_checker", true);
  return fields;
}

/// Runs for every test of a class, so it appends to the fields directly: a braced list costs several times
/// more.
OrderedJson testJson(const TestResult& test, Audience audience) {
  OrderedJson::object_t fields;
  fields.reserve(16);
  fields.emplace_back("name", test.name);
  fields.emplace_back("verdict", nameOf(test.verdict));
  if (test.partial) fields.emplace_back("partial", true);
  if (test.secret && audience == Audience::Student) return fields;
  fields.emplace_back("cpu_ms", test.cpuMs);
  fields.emplace_back("wall_ms", test.wallMs);
  fields.emplace_back("memory_kib", test.memoryKib);
  fields.emplace_back("exit_code", jsonNumber(test.exitCode));
  fields.emplace_back("signal", jsonNumber(test.signal));
  fields.emplace_back("message", test.message);
  if (test.teamMessage) fields.emplace_back("team_message", *test.teamMessage);
  if (!test.errorOutput.empty()) fields.emplace_back("stderr", test.errorOutput);
  fields.emplace_back("secret", test.secret);
  fields.emplace_back("cached", test.cached);
  if (test.evidence) fields.emplace_back("evidence", evidenceJson(*test.evidence));
  return fields;
}

void addIfKnown(OrderedJson& json, const char* name, const std::string& text) {
  if (!text.empty()) json[name] = text;
}

OrderedJson explanationJson(const Explanation& explanation, Audience audience) {
  OrderedJson json = OrderedJson::object();
  addIfKnown(json, "summary", explanation.summary);
  addIfKnown(json, "file", explanation.file);
  if (explanation.line > 0) json["line"] = explanation.line;
  if (explanation.counterexample) json["counterexample"] = counterexampleJson(*explanation.counterexample);
  addIfKnown(json, "cause", explanation.cause);
  if (!explanation.alsoFails.empty() && audience == Audience::Teacher)
    json["also_fails"] = explanation.alsoFails;
  return json;
}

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

std::optional<Excerpt> readExcerpt(const OrderedJson& evidence, const char* name) {
  const auto json = evidence.find(name);
  if (json == evidence.end()) return std::nullopt;
  Excerpt excerpt{json->at("text"), json->value("first_line", std::int64_t{1}),
                  json->value("cut_before", false), json->value("cut_after", false),
                  optionalInteger(*json, "differs_at")};
  if (excerpt.differsAt > excerpt.text.size()) throw std::invalid_argument("differs_at is outside its text");
  return excerpt;
}

std::optional<Evidence> readEvidence(const OrderedJson& test) {
  const auto json = test.find("evidence");
  if (json == test.end()) return std::nullopt;
  return Evidence{readExcerpt(*json, "input"),  readExcerpt(*json, "expected"),
                  readExcerpt(*json, "output"), json->value("args", std::vector<std::string>()),
                  json->value("file", ""),      json->value("by_checker", false)};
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
          .cached = json.value("cached", false),
          .evidence = readEvidence(json),
          .partial = json.value("partial", false),
          .teamMessage = json.contains("team_message")
                             ? std::optional<std::string>(json["team_message"].get<std::string>())
                             : std::nullopt};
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
  explanation.cause = json.value("cause", "");
  explanation.alsoFails = json.value("also_fails", std::vector<std::string>());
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
  for (const OrderedJson& taken : json.value("deductions", OrderedJson::array())) {
    verdict.deductions.push_back(
        {taken.at("rule"), taken.at("points"), taken.at("file"), taken.at("line"), taken.at("message")});
  }
  for (const OrderedJson& group : json.at("groups")) verdict.groups.push_back(readGroup(group));
  for (const OrderedJson& test : json.at("tests")) verdict.tests.push_back(readTest(test));
  if (json.contains("explanation")) verdict.explanation = readExplanation(json["explanation"]);
  if (const auto gap = json.find("test_gap"); gap != json.end()) {
    verdict.testGap = TestGap{readCounterexample(gap->at("counterexample")), gap->at("command")};
  }
  if (const auto luck = json.find("luck"); luck != json.end())
    verdict.luck = Luck{luck->at("summary"), luck->at("file"), luck->at("line")};
  if (const auto repair = json.find("repair"); repair != json.end())
    verdict.repair =
        Repair{repair->at("file"), repair->at("line"), repair->at("before"), repair->at("after")};
  return verdict;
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
  document.list("deductions", verdict.deductions, deductionJson);
  document.list("groups", verdict.groups, groupJson);
  document.list("tests", verdict.tests, [&](const TestResult& test) { return testJson(test, audience); });
  if (verdict.explanation) document.field("explanation", explanationJson(*verdict.explanation, audience));
  if (verdict.testGap && audience == Audience::Teacher) {
    document.field("test_gap", {{"counterexample", counterexampleJson(verdict.testGap->counterexample)},
                                {"command", verdict.testGap->command}});
  }
  if (const auto& luck = verdict.luck)
    document.field("luck", {{"summary", luck->summary}, {"file", luck->file}, {"line", luck->line}});
  if (const auto& repair = verdict.repair; repair && audience == Audience::Teacher) {
    document.field("repair", {{"file", repair->file},
                              {"line", repair->line},
                              {"before", repair->before},
                              {"after", repair->after}});
  }
  document.field("source", sourceJson(verdict));
  return document.finish();
}

Verdict verdictFromJson(std::string_view text, const std::string& file) {
  Verdict verdict;
  readJsonDocument(text, file, "a verdict", [&](const OrderedJson& json) { verdict = readVerdict(json); });
  return verdict;
}

}  // namespace judge::report
