#include "importers/classroom_tests.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "base/encoding.hpp"
#include "base/pattern.hpp"
#include "base/units.hpp"
#include "base/yaml.hpp"
#include "importers/shell.hpp"

namespace judge::importers {
namespace {

constexpr std::size_t kMostClassroomTests = 1000;
constexpr std::size_t kLongestSteps = 16 * kKiB;

const Pattern& graderAction() {
  static const Pattern action(
      R"((?i)(?:education|classroom-resources)/autograding(?:-(command|io|python)-grader)?@)");
  return action;
}

class AutogradingEntry {
 public:
  AutogradingEntry(const nlohmann::json& entry, std::string where)
      : entry_(entry), where_(std::move(where)) {}

  ClassroomTest test() const {
    ClassroomTest test{
        .name = text("name"), .setup = text("setup"), .command = text("run"), .input = text("input")};
    if (trimmed(test.command).empty()) throw OperatorError("{}: needs 'run', its command", where_);
    if (number("timeout") > 0) test.minutes = number("timeout");
    test.points = number("points");
    const std::string output = text("output");
    if (output.empty() && test.input.empty()) return test;
    using Check = ClassroomTest::Check;
    const std::string comparison = text("comparison");
    test.check = comparison == "exact"   ? Check::Exact
                 : comparison == "regex" ? Check::Regex
                                         : Check::Contains;
    test.expected =
        test.check == Check::Regex ? output : std::string(trimmed(replaced(output, "\r\n", "\n")));
    if (test.expected.empty() && test.check != Check::Exact) test.check = Check::None;
    return test;
  }

 private:
  std::string text(const char* key) const {
    const auto value = entry_.find(key);
    if (value == entry_.end() || value->is_null()) return "";
    if (value->is_structured()) throw OperatorError("{}: '{}' must be a text or a number", where_, key);
    return value->is_string() ? value->get<std::string>() : value->dump();
  }

  double number(const char* key) const {
    const std::optional<double> value = text(key).empty() ? 0 : parseNumber(trimmed(text(key)));
    if (!value || *value < 0) throw OperatorError("{}: '{}' must be a number from 0 up", where_, key);
    return *value;
  }

  const nlohmann::json& entry_;
  std::string where_;
};

class WorkflowReader {
 public:
  WorkflowReader(const SourceTree& tree, Output& output) : tree_(tree), output_(output) {}

  void readJob(const Yaml& job) {
    const std::vector<Yaml> steps = job["steps"].items();
    const auto grades = [](const Yaml& step) { return hasClassroomGrader(step["uses"].textOr("")); };
    const auto end = std::find_if(steps.rbegin(), steps.rend(), grades).base();
    if (end == steps.begin()) return;
    ++job_;
    steps_.clear();
    reported_ = reportedSteps(steps);
    for (const char* key : {"container", "services", "strategy", "defaults"}) {
      if (job[key]) output_.warn("{}: '{}' is not carried over", job[key].where(), key);
    }
    for (auto step = steps.begin(); step != end; ++step) {
      if (grades(*step)) {
        readGrader(*step);
      } else {
        readOtherStep(*step);
      }
      if (steps_.size() > kLongestSteps)
        step->fail("the steps are over the limit of {} KiB", kLongestSteps / kKiB);
      if (tests_.size() > kMostClassroomTests)
        step->fail("is over the limit of {} tests", kMostClassroomTests);
    }
  }

  std::vector<ClassroomTest> take() { return std::move(tests_); }

 private:
  /// The ids of the steps whose points the reporter adds up. None if there is no reporter.
  static std::optional<std::set<std::string>> reportedSteps(const std::vector<Yaml>& steps) {
    static const Pattern result(R"(steps\.([\w-]+)\.outputs\.result)");
    std::optional<std::set<std::string>> ids;
    for (const Yaml& step : steps) {
      if (!contains(step["uses"].textOr(""), "/autograding-grading-reporter@")) continue;
      if (!ids) ids.emplace();
      const std::vector<std::string> runners =
          splitWords(replaced(lowerAscii(step["with"]["runners"].textOr("")), ",", " "));
      for (const auto& [variable, value] : step["env"].entries()) {
        const auto match = result.find(value.textOr(""));
        if (match && isOneOf(replaced(lowerAscii(variable), "_results", ""), runners))
          ids->insert(lowerAscii(match->groups[1]));
      }
    }
    return ids;
  }

  void readOtherStep(const Yaml& step) {
    const std::string script = step["run"].textOr("");
    if (script.empty()) {
      const std::string action = step["uses"].textOr("");
      if (!action.starts_with("actions/checkout@") || step["with"]["repository"])
        output_.warn("{}: the action {} is not run; see that this machine has what it sets up", step.where(),
                     action);
      return;
    }
    if (contains(script, "${{") || step["if"] || !isOneOf(step["shell"].textOr("bash"), {"bash", "sh"})) {
      output_.warn("{}: left out this step, whose expression, condition or shell only GitHub knows",
                   step.where());
      return;
    }
    if (step["env"]) output_.warn("{}: 'env' is not carried over", step["env"].where());
    const std::string folder = step["working-directory"].textOr("");
    steps_ += fmt::format("(\nset -e\n{}{}\n)\n{}", folder.empty() ? "" : "cd " + shellWord(folder) + "\n",
                          trimmed(script),
                          step["continue-on-error"].textOr("") == "true" ? "" : "[ $? = 0 ] || exit 1\n");
  }

  void readGrader(const Yaml& step) {
    const std::string kind = lowerAscii(graderAction().findAll(step["uses"].text()).at(0).groups[1]);
    std::vector<ClassroomTest> tests;
    if (!kind.empty()) {
      tests = {testOf(step, kind)};
    } else if (tree_.has(kAutogradingFile)) {
      tests = readAutogradingFile(tree_.root / kAutogradingFile, tree_.encoding, output_);
    } else {
      output_.warn("{}: this step needs {}, which is missing", step.where(), kAutogradingFile);
    }
    for (ClassroomTest& test : tests) {
      test.steps = steps_;
      test.job = job_;
      tests_.push_back(std::move(test));
    }
  }

  ClassroomTest testOf(const Yaml& step, const std::string& kind) const {
    const Yaml with = step["with"];
    const auto input = [&](const char* key) {
      std::string text(trimmed(with[key].textOr("")));
      if (contains(text, "${{"))
        with[key].fail("only GitHub can work out ${{ }}; write the value in its place");
      return text;
    };
    using Runner = ClassroomTest::Runner;
    ClassroomTest test{.runner = kind == "python" ? Runner::Pytest : Runner::Action,
                       .name = input("test-name").empty() ? step["name"].textOr("") : input("test-name"),
                       .setup = input("setup-command"),
                       .command = input("command"),
                       .minutes = input("timeout").empty() ? 10 : with["timeout"].number(),
                       .points = input("max-score").empty() ? 0 : std::trunc(with["max-score"].number())};
    if (test.minutes <= 0) test.minutes = 60;  // No limit.
    if (test.command.empty() && kind != "python") step.fail("needs 'command' under 'with'");
    if (reported_ && test.points > 0 && !reported_->contains(lowerAscii(step["id"].textOr("")))) {
      output_.warn("{}: the reporter does not list '{}', so it has no points, as on Classroom", step.where(),
                   test.name);
      test.points = 0;
    }
    if (kind != "io") return test;
    using Check = ClassroomTest::Check;
    const std::string method = input("comparison-method");
    test.input = input("input");
    test.expected = input("expected-output");
    test.check = method == "exact" ? Check::Exact : method == "regex" ? Check::Regex : Check::Contains;
    if (test.expected.empty() || !isOneOf(method, {"exact", "regex", "contains"})) {
      output_.warn(
          "{}: Classroom never counted '{}', since it needs an expected output and exact, contains or regex; "
          "check it and give it points",
          step.where(), test.name);
      test.points = 0;
      if (test.expected.empty()) test.check = Check::None;
    }
    return test;
  }

  const SourceTree& tree_;
  Output& output_;
  int job_ = 0;
  std::string steps_;
  std::optional<std::set<std::string>> reported_;
  std::vector<ClassroomTest> tests_;
};

}  // namespace

std::vector<ClassroomTest> readAutogradingFile(const fs::path& file, const std::string& encoding,
                                               Output& output) {
  nlohmann::json json;
  try {
    json = nlohmann::json::parse(savedText(readFile(file, 4 * kMiB), encoding, file));
  } catch (const nlohmann::json::exception& error) {
    const std::string cause = error.what();
    throw OperatorError("{}: is not JSON: {}", file, shortened(cause.substr(cause.find(' ') + 1), kKiB));
  }
  if (!json.contains("tests") || !json["tests"].is_array())
    throw OperatorError("{}: needs 'tests', a list", file);
  if (json["tests"].size() > kMostClassroomTests)
    throw OperatorError("{}: is over the limit of {} tests", file, kMostClassroomTests);
  std::vector<ClassroomTest> tests;
  for (const nlohmann::json& entry : json["tests"]) {
    tests.push_back(AutogradingEntry(entry, fmt::format("{}: test {}", file, tests.size() + 1)).test());
    const ClassroomTest& test = tests.back();
    if (const auto way = entry.find("comparison"); test.check == ClassroomTest::Check::Contains &&
                                                   way != entry.end() && way->is_string() &&
                                                   *way != "included")
      output.warn("Classroom does not know the comparison of '{}', and so takes it for 'included'",
                  test.name);
    if (test.check == ClassroomTest::Check::Regex && contains(test.expected, "\r\n"))
      output.warn("the pattern of '{}' has CRLF line ends, which no output matched on Classroom either",
                  test.name);
  }
  return tests;
}

bool hasClassroomGrader(const std::string& workflow) {
  return graderAction().find(workflow).has_value();
}

std::vector<ClassroomTest> readClassroomWorkflow(const fs::path& file, const SourceTree& tree,
                                                 Output& output) {
  WorkflowReader reader(tree, output);
  for (const auto& [name, job] : Yaml::load(file, tree.encoding)["jobs"].entries()) reader.readJob(job);
  return reader.take();
}

}  // namespace judge::importers
