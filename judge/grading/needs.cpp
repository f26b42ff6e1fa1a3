#include "grading/needs.hpp"

#include "base/text.hpp"

namespace judge::grading {
namespace {

/// A test and one that it needs, by index.
struct Need {
  std::size_t test;
  std::size_t needed;
};

/// Each comes after those of its needed test.
std::vector<Need> needsInOrder(const package::Problem& problem) {
  const std::vector<package::TestCase>& tests = problem.tests;
  std::vector<std::string> names;
  std::map<std::string, std::size_t> indices;
  for (const package::TestCase& test : tests) {
    indices[test.name] = names.size();
    names.push_back(test.name);
  }
  std::vector<std::vector<std::size_t>> dependants(tests.size());
  std::vector<std::size_t> unsettled(tests.size());
  std::vector<std::size_t> settled;
  for (std::size_t index = 0; index < tests.size(); ++index) {
    for (const std::string& name : tests[index].needs) {
      if (!indices.contains(name)) {
        throw OperatorError("{}: the test '{}' needs '{}', which is no test{}", problem.rules.file,
                            names[index], name, didYouMean(name, names));
      }
      dependants[indices[name]].push_back(index);
    }
    unsettled[index] = tests[index].needs.size();
    if (unsettled[index] == 0) settled.push_back(index);
  }
  std::vector<Need> needs;
  for (std::size_t at = 0; at < settled.size(); ++at) {
    for (const std::size_t dependant : dependants[settled[at]]) {
      needs.push_back({dependant, settled[at]});
      if (--unsettled[dependant] == 0) settled.push_back(dependant);
    }
  }
  for (std::size_t index = 0; index < tests.size(); ++index) {
    if (unsettled[index] > 0)
      throw OperatorError("{}: the needs of the test '{}' lead round in a circle", problem.rules.file,
                          names[index]);
  }
  return needs;
}

}  // namespace

void checkNeeds(const package::Problem& problem) {
  needsInOrder(problem);
}

void applyNeeds(const package::Problem& problem, std::vector<TestRun>& runs) {
  for (const auto& [test, needed] : needsInOrder(problem)) {
    const TestResult& first = runs[needed].result;
    const TestResult& own = runs[test].result;
    if ((first.verdict == Result::AC && !first.partial) || own.verdict == Result::Skipped) continue;
    runs[test] = {{.name = own.name,
                   .secret = own.secret,
                   .message = fmt::format("it counts only once the test '{}' passes", first.name)},
                  {package::TestCredit::State::Skipped}};
  }
}

}  // namespace judge::grading
