#include "report/audience.hpp"

namespace judge::report {

Verdict withoutSecrets(const Verdict& verdict) {
  Verdict shown = verdict;
  shown.testGap.reset();
  shown.repair.reset();
  if (shown.explanation) shown.explanation->alsoFails.clear();
  for (TestResult& test : shown.tests) {
    if (test.secret) test = {.name = std::move(test.name), .verdict = test.verdict, .partial = test.partial};
    if (test.teamMessage) test.message = *test.teamMessage;
    test.teamMessage.reset();
  }
  return shown;
}

Verdict forFeedback(const Verdict& verdict) {
  Verdict shown = withoutSecrets(verdict);
  if (shown.verdict != Result::JE) return shown;
  shown.message =
      "This work could not be graded, and has no score yet. That is not a zero: ask your teacher.";
  for (TestResult& test : shown.tests) {
    if (test.verdict == Result::JE) test.message.clear();
  }
  return shown;
}

}  // namespace judge::report
