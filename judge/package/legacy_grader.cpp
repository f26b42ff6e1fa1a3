#include <cmath>

#include "base/text.hpp"
#include "package/reading.hpp"
#include "package/scoring.hpp"

namespace judge::package {
namespace {

/// The value from the nearest group that sets it, going up.
Yaml inheritedSetting(const Reading& reading, std::size_t group, const char* key) {
  while (group != 0 && !reading.groupSettings[group][key]) group = reading.problem.groups[group].parent;
  return reading.groupSettings[group][key];
}

void readGraderFlags(TestGroup& group, const Yaml& flags) {
  const std::map<std::string, Aggregation> modes{{"sum", Aggregation::Sum},
                                                 {"avg", Aggregation::Average},
                                                 {"min", Aggregation::Min},
                                                 {"max", Aggregation::Max}};
  group.aggregation = Aggregation::Sum;
  for (const std::string& flag : splitWords(joined(flags.texts(), " "))) {
    if (modes.contains(flag)) {
      group.aggregation = modes.at(flag);
    } else if (isOneOf(flag, {"worst_error", "first_error", "no_errors", "always_accept"})) {
      group.alwaysAccepted = flag == "always_accept";
    } else if (flag == "accept_if_any_accepted") {
      group.acceptedIfAny = true;
    } else if (flag == "ignore_sample") {
      group.ignoresSample = group.name.empty();
    } else {
      flags.fail(fmt::format("the default grader has no flag '{}'", flag));
    }
  }
}

void readRange(TestGroup& group, const Yaml& range) {
  std::vector<double> ends;
  for (const std::string& word : splitWords(lowerAscii(joined(range.texts(), " ")))) {
    const double infinity = word == "-inf" ? -HUGE_VAL : HUGE_VAL;
    ends.push_back(isOneOf(word, {"inf", "+inf", "-inf"}) ? infinity : parseNumber(word).value_or(NAN));
  }
  if (ends.size() != 2 || !(ends[0] <= ends[1]))
    range.fail("expected the lowest and the highest score, as in 0 100");
  group.lowestScore = ends[0];
  group.highestScore = ends[1];
}

void readGraderSettings(Reading& reading, std::size_t index) {
  TestGroup& group = reading.problem.groups[index];
  const auto setting = [&](const char* key) { return inheritedSetting(reading, index, key); };
  if (const Yaml grading = setting("grading");
      grading && readChoice(grading, {"default", "custom"}) == "custom") {
    grading.fail("custom graders are not supported");
  }
  const Yaml onReject = setting("on_reject");
  group.stopsAtRejection = !onReject || readChoice(onReject, {"break", "continue"}) == "break";
  group.passScore = setting("accept_score") ? setting("accept_score").number() : 1;
  group.failScore = setting("reject_score") ? setting("reject_score").number() : 0;
  readGraderFlags(group, setting("grader_flags"));
  if (const Yaml range = setting("range")) readRange(group, range);
}

}  // namespace

void readLegacyGrader(Reading& reading) {
  Problem& problem = reading.problem;
  for (std::size_t index = 0; index < problem.groups.size(); ++index) readGraderSettings(reading, index);
  if (problem.checkerScores) {
    for (TestGroup& group : problem.groups) {
      if (std::isfinite(group.highestScore)) group.maxScore = group.highestScore;
    }
    return;
  }
  // A range is inherited and may be loose, so the best score is what passing every test earns.
  try {
    const auto best =
        scoreEachGroup(problem, std::vector<TestCredit>(problem.tests.size(), {TestCredit::State::Passed}));
    for (std::size_t index = 0; index < best.size(); ++index) problem.groups[index].maxScore = best[index];
  } catch (const JudgeError& error) {
    throw OperatorError("{}: when every test passes, {}", problem.root.string(), error.what());
  }
}

}  // namespace judge::package
