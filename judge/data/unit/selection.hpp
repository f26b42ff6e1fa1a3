// Finds the tests of a request among all that a C++ framework has. The frameworks' own filters are patterns,
// and a name may be that of two tests, so the drivers do not use them.
//
// A selector's lines are the test's name with a number for its parameters, its file, its group, and its place
// among the tests that have all three in common. A name alone selects each test that has it.
#include <deque>
#include <iostream>
#include <map>
#include <set>
#include <string>

#include "record.h"

namespace {

struct JudgeTest {
  std::string name;
  std::string beforeParameters;  // Of the name. Empty if it holds none.
  std::string afterParameters;
  std::string group;
  std::string file;
  long line = 0;
  std::string title;
  std::string weight;

  std::string selector;  // Empty if the request does not ask for the test.
  std::string plainName;

  bool isAskedFor() const { return !selector.empty(); }

  void record(const char* status, const std::string& message = "", long failedLine = 0) const {
    const judge_test test = {selector.c_str(), name.c_str(),  plainName.c_str(),
                             file.c_str(),     title.c_str(), weight.c_str()};
    std::cout.flush();
    if (isAskedFor()) judge_record(status, &test, failedLine > 0 ? failedLine : line, message.c_str());
  }

  // Whether the test runs, given why the framework would pass over it, if it would.
  bool runsDespite(const char* reason) const {
    if (reason == nullptr || judge_runs_skipped) return isAskedFor();
    record("skip", reason);
    return false;
  }

  // It earns nothing. If the reference solution fails it too, the teacher may leave it out as skipped.
  void recordAllowedFailure(const std::string& message, long failedLine) const {
    if (*judge_selectors != '\0' || judge_runs_skipped) return record("fail", message, failedLine);
    record("skip", "it fails, and is marked as one that may");
  }
};

// It is never destroyed, since the last record may come after the framework has gone.
std::deque<JudgeTest>& judgeTests() {
  static auto* tests = new std::deque<JudgeTest>;
  return *tests;
}

JudgeTest& addJudgeTest(const std::string& name, const std::string& file, long line) {
  judgeTests().emplace_back();
  JudgeTest& test = judgeTests().back();
  test.name = name;
  test.file = file;
  test.line = line;
  return test;
}

void selectJudgeTests() {
  struct Family {
    int size = 0;
    int next = 0;
    std::string ofFurtherCases;
  };
  std::set<std::string> asked;
  for (const char* at = judge_selectors; *at != '\0'; at = judge_after(at)) asked.insert(at);
  std::map<std::string, Family> families;
  const auto placeOf = [](const JudgeTest& test) { return '\n' + test.file + '\n' + test.group; };
  const auto familyOf = [&](const JudgeTest& test) -> Family& {
    const bool isCase = !test.beforeParameters.empty();
    return families[(isCase ? test.beforeParameters + '\n' + test.afterParameters : test.name) +
                    placeOf(test)];
  };
  for (const JudgeTest& test : judgeTests()) ++familyOf(test).size;
  for (JudgeTest& test : judgeTests()) {
    Family& family = familyOf(test);
    const std::string number = std::to_string(family.next++);
    std::string own = test.name + placeOf(test) + '\n' + number;
    if (!test.beforeParameters.empty()) {
      const std::string plain = test.beforeParameters + number + test.afterParameters;
      if (plain != test.name) test.plainName = plain;
      own = plain + placeOf(test);
      // The student's code may give more cases than the reference's, whose last one then stands for them.
      const std::string openEnded = own + "\nand further";
      if (asked.empty() ? family.next == family.size : asked.count(openEnded) > 0)
        family.ofFurtherCases = openEnded;
    }
    if (!family.ofFurtherCases.empty()) {
      test.selector = family.ofFurtherCases;
    } else if (asked.empty() || asked.count(own) > 0) {
      test.selector = own;
    } else if (asked.count(test.name) > 0) {
      test.selector = test.name;
    }
  }
}

}  // namespace
