#include <set>

#include "base/text.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

std::optional<Expectation> promiseOfFolder(const Problem& problem, const std::string& folder) {
  static const std::map<std::string, Expectation> promises{
      {"accepted", {.permitted = {"AC"}}},
      {"wrong_answer", {.permitted = {"AC", "WA"}, .required = {"WA"}}},
      {"time_limit_exceeded", {.permitted = {"AC", "TLE"}, .required = {"TLE"}}},
      {"run_time_error", {.permitted = {"AC", "RTE"}, .required = {"RTE"}}},
      {"brute_force", {.permitted = {"AC", "RTE", "TLE"}, .required = {"RTE", "TLE"}}},
      {"rejected", {.required = {"RTE", "TLE", "WA"}}},
      {"partially_accepted", {.partialScore = true}}};
  if (!promises.contains(folder)) return std::nullopt;
  const TestGroup& root = problem.groups[0];
  Expectation promise = promises.at(folder);
  promise.tests = root.tests;
  if (problem.format == Format::Legacy) {
    promise.boundsTimeLimit = folder == "accepted" || folder == "time_limit_exceeded";
    if (folder == "time_limit_exceeded") promise.permitted.emplace_back("WA");
    if (folder == "run_time_error") promise.permitted = Expectation().permitted;
  }
  if (promise.partialScore && problem.lowestWins && !root.maxScore) {
    // Where a score is a cost, it is anything but the lowest.
    promise.partialScore = false;
    promise.score = {root.lowestScore + 1e-5, root.highestScore};
  }
  return promise;
}

std::vector<std::string> readVerdictNames(const Yaml& value) {
  for (const std::string& name : value.texts()) {
    if (!isOneOf(name, {"AC", "WA", "TLE", "RTE"})) value.fail("expected AC, WA, TLE or RTE, got '{}'", name);
  }
  return value.texts();
}

void applyPromise(const Yaml& rule, Expectation& promise) {
  if (const Yaml value = rule["permitted"]) promise.permitted = readVerdictNames(value);
  if (const Yaml value = rule["required"]) promise.required = readVerdictNames(value);
  if (const Yaml value = rule["message"]) promise.message = value.text();
  if (const Yaml value = rule["score"]) {
    const std::vector<Yaml> ends = value.isList() ? value.items() : std::vector{value, value};
    if (ends.size() != 2) value.fail("expected one score, or the lowest and the highest");
    promise.score = {ends[0].number(), ends[1].number()};
  }
  if (const Yaml value = rule["use_for_time_limit"]) {
    const std::string use = value.choice({"true", "false", "lower", "upper"});
    promise.boundsTimeLimit = use != "false";
    if (use == "lower") std::erase(promise.permitted, "TLE");
    if (use == "upper") promise.required = {"TLE"};
  }
}

std::vector<std::string> withPromiseKeys(std::vector<std::string> keys) {
  keys.insert(keys.end(), {"permitted", "required", "score", "message", "use_for_time_limit"});
  return keys;
}

Expectation readScopedPromise(Reading& reading, const std::string& scope, const Yaml& rule) {
  rule.requireKnownKeys(withPromiseKeys({}));
  Problem& problem = reading.problem;
  Expectation promise{.scope = scope};
  for (const std::size_t index : problem.groups[0].tests) {
    if (matchesGlob(scope, problem.tests[index].name)) promise.tests.push_back(index);
  }
  if (promise.tests.empty())
    problem.flaws.push_back(fmt::format("{}: '{}' matches no test", rule.where(), scope));
  applyPromise(rule, promise);
  return promise;
}

/// A rule named after a folder changes that folder's promise; any other adds its own.
void applyRule(Reading& reading, const Yaml& rule, bool replacesFolder, ExampleSubmission& example) {
  if (const Yaml value = rule["language"])
    example.program.language = replaced(value.text(), "python3numpy", "python3");
  if (const Yaml value = rule["entrypoint"]) example.program.entryPoint = value.text();
  const auto keys = withPromiseKeys({"language", "entrypoint", "authors", "model_solution"});
  bool promises = false;
  for (const auto& [key, value] : rule.entries()) {
    promises = promises || isOneOf(key, withPromiseKeys({}));
    if (isOneOf(key, keys)) continue;
    if (!value.isMap()) value.fail("unknown key" + didYouMean(key, keys));
    example.expectations.push_back(readScopedPromise(reading, key, value));
  }
  if (!promises) return;
  if (!replacesFolder) example.expectations.push_back({.tests = reading.problem.groups[0].tests});
  applyPromise(rule, replacesFolder ? example.expectations.front() : example.expectations.back());
}

}  // namespace

std::vector<std::size_t> ExampleSubmission::timedTests() const {
  std::set<std::size_t> tests;
  for (const Expectation& promise : expectations) {
    if (promise.boundsTimeLimit && !isOneOf("TLE", promise.permitted)) {
      tests.insert(promise.tests.begin(), promise.tests.end());
    }
  }
  return {tests.begin(), tests.end()};
}

void readExamples(Reading& reading) {
  Problem& problem = reading.problem;
  const fs::path submissions = problem.root / "submissions";
  const fs::path file = submissions / "submissions.yaml";
  const auto rules =
      (fs::exists(file) ? Yaml::load(file, problem.encoding) : Yaml::parse("", file.string())).entries();
  std::set<std::string> usedPatterns;
  bool modelFound = false;

  for (const fs::path& folder : packageEntries(reading, submissions)) {
    const std::string folderName = folder.filename().string();
    const auto folderPromise = promiseOfFolder(problem, folderName);
    for (const fs::path& path : programsIn(reading, folder)) {
      ExampleSubmission example{programAt(problem, path)};
      if (folderPromise) example.expectations.push_back(*folderPromise);
      bool isModel = false;
      for (const auto& [pattern, rule] : rules) {
        if (!matchesGlob(pattern, path.lexically_relative(submissions).string())) continue;
        usedPatterns.insert(pattern);
        applyRule(reading, rule, folderPromise && pattern == folderName, example);
        isModel = rule["model_solution"].flagOr(isModel);
      }
      if (isModel ? !modelFound : !problem.reference && folderName == "accepted")
        problem.reference = example.program;
      modelFound = modelFound || isModel;
      problem.examples.push_back(std::move(example));
    }
  }
  for (const auto& [pattern, rule] : rules) {
    if (usedPatterns.contains(pattern) || promiseOfFolder(problem, pattern)) continue;
    problem.flaws.push_back(fmt::format("{}: '{}' matches no submission", rule.where(), pattern));
  }
}

}  // namespace judge::package
