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
  for (const std::string& flag : flags.words()) {
    if (modes.contains(flag)) {
      group.aggregation = modes.at(flag);
    } else if (isOneOf(flag, {"worst_error", "first_error", "no_errors", "always_accept"})) {
      group.alwaysAccepted = flag == "always_accept";
      group.takesFirstError = flag == "first_error";
    } else if (flag == "accept_if_any_accepted") {
      group.acceptedIfAny = true;
    } else if (flag == "ignore_sample") {
      group.ignoresSample = group.name.empty();
    } else {
      flags.fail("the default grader has no flag '{}'", flag);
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
  const Yaml onReject = setting("on_reject");
  group.stopsAtRejection = !onReject || onReject.choice({"break", "continue"}) == "break";
  group.passScore = setting("accept_score") ? setting("accept_score").number() : 1;
  group.failScore = setting("reject_score") ? setting("reject_score").number() : 0;
  if (const Yaml grading = setting("grading"); grading && grading.choice({"default", "custom"}) == "custom") {
    if (!reading.problem.grader) {
      const std::vector<fs::path> graders = programsIn(reading, reading.problem.root / "graders");
      if (graders.size() != 1) grading.fail("needs one program in graders/, which has {}", graders.size());
      reading.problem.grader = programAt(reading.problem, graders[0]);
    }
    group.graderArgs = setting("grader_flags").words();
  } else {
    readGraderFlags(group, setting("grader_flags"));
  }
  if (const Yaml range = setting("range")) readRange(group, range);
}

/// Such a score is a cost, and has no maximum to make a mark from. The `points` of grading.yaml turn it into
/// one.
void readLowestWins(Reading& reading) {
  TestGroup& root = reading.problem.groups[0];
  const std::string file = (reading.problem.root / "problem.yaml").string();
  if (!reading.problem.rules.points) {
    reading.warn(
        "{}: the lowest score wins, so scores are no marks; 'points' in grading.yaml makes marks of them",
        file);
  } else if (std::isfinite(root.highestScore - root.lowestScore) && root.lowestScore < root.highestScore) {
    root.maxScore = root.highestScore - root.lowestScore;
  } else {
    throw OperatorError("{}: the lowest score wins, so 'points' needs a finite 'range' in data/testdata.yaml",
                        file);
  }
}

void readLegacyGrader(Reading& reading) {
  Problem& problem = reading.problem;
  for (std::size_t index = 0; index < problem.groups.size(); ++index) readGraderSettings(reading, index);
  if (problem.lowestWins) return readLowestWins(reading);
  if (problem.checkerScores || problem.grader) {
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
    throw OperatorError("{}: when every test passes, {}", problem.root, error.what());
  }
}

constexpr double kDefaultMaxScore = 100;

/// The first of `keys` that any group sets.
std::optional<Yaml> firstSetting(const Reading& reading, const std::vector<std::string>& keys) {
  for (const Yaml& settings : reading.groupSettings) {
    for (const auto& [key, value] : settings.entries()) {
      if (isOneOf(key, keys)) return value;
    }
  }
  return std::nullopt;
}

/// Drafts of the format kept these keys in a `scoring` map, under other names.
Yaml scoringKey(const Yaml& settings, const char* key, const char* draftKey) {
  settings["scoring"].requireKnownKeys({"score", "aggregation", "require_pass"});
  return settings[key] ? settings[key] : settings["scoring"][draftKey];
}

Yaml maxScoreKey(const Yaml& settings) {
  return scoringKey(settings, "max_score", "score");
}

void readRequiredGroups(Problem& problem, std::size_t index, const Yaml& value) {
  std::vector<std::string> earlier;
  for (std::size_t other = 0; other < index; ++other) earlier.push_back(problem.groups[other].name);
  TestGroup& group = problem.groups[index];
  for (const std::string& name : value.texts()) {
    const auto found = std::find(earlier.begin() + 1, earlier.end(), name);
    if (found == earlier.end() && name == "sample") continue;
    if (found == earlier.end() || group.name.starts_with(name + "/")) {
      const std::string hint = isOneOf("secret/" + name, earlier) ? fmt::format("; write 'secret/{}'", name)
                                                                  : didYouMean(name, earlier);
      value.fail("'{}' is not a group that comes before {}{}", name, group.name, hint);
    }
    group.requiredGroups.push_back(found - earlier.begin());
  }
}

void readGroupRules(Problem& problem, std::size_t index, const Yaml& settings) {
  TestGroup& group = problem.groups[index];
  const Yaml maximum = maxScoreKey(settings);
  if (!group.name.starts_with("secret")) {
    if (maximum && maximum.text() != "0") maximum.fail("only data/secret and its groups are scored");
    group.maxScore = 0;
    return;
  }
  if (group.name == "secret") {
    group.aggregation = Aggregation::Sum;
    if (!maximum) group.maxScore = kDefaultMaxScore;
  }
  if (maximum && maximum.text() != "unbounded") {
    group.maxScore = maximum.number();
    if (*group.maxScore < 0) maximum.fail("cannot be negative");
  }
  if (const Yaml value = scoringKey(settings, "score_aggregation", "aggregation")) {
    const std::map<std::string, Aggregation> byName{
        {"pass-fail", Aggregation::PassFail}, {"sum", Aggregation::Sum}, {"min", Aggregation::Min}};
    group.aggregation = byName.at(value.choice({"pass-fail", "sum", "min"}));
  }
  readRequiredGroups(problem, index, scoringKey(settings, "require_pass", "require_pass"));
}

/// Gives the members that state no maximum their share of the group's.
void shareMaxScore(Reading& reading, std::size_t index) {
  Problem& problem = reading.problem;
  TestGroup& group = problem.groups[index];
  const Yaml key = maxScoreKey(reading.groupSettings[index]);
  if (group.tests.empty()) throw OperatorError("{}: the group {} has no tests", key.where(), group.name);
  if (!group.maxScore) {
    if (group.aggregation == Aggregation::PassFail) key.fail("a pass-fail group needs a max_score");
    return;
  }

  double stated = 0;
  std::size_t sharers = 0;
  std::vector<TestGroup*> unstated;
  for (const TestGroup::Member& member : group.members) {
    TestGroup* inner = member.isGroup ? &problem.groups[member.index] : nullptr;
    if (inner && inner->maxScore) {
      stated += *inner->maxScore;
      continue;
    }
    ++sharers;
    if (!inner) continue;
    const Yaml innerKey = maxScoreKey(reading.groupSettings[member.index]);
    if (innerKey || (problem.format == Format::Version2025 && group.aggregation != Aggregation::PassFail)) {
      throw OperatorError("{}: {} needs a max_score, since {} has one", innerKey.where(), inner->name,
                          group.name);
    }
    unstated.push_back(inner);
  }

  group.passScore = group.maxScore;
  if (group.aggregation == Aggregation::Sum) {
    const double rest = *group.maxScore - stated;
    const std::string total =
        fmt::format("{}: the groups in {} are worth {:g} points, but its max_score is {:g}", key.where(),
                    group.name, stated, *group.maxScore);
    if (rest < -kScoreSlack) throw OperatorError("{}", total);
    if (rest > kScoreSlack && sharers == 0) {
      problem.warnings.push_back(total);
      problem.flaws.push_back(total);
    }
    group.passScore = sharers == 0 ? 0 : std::max(rest, 0.0) / static_cast<double>(sharers);
  }
  for (TestGroup* inner : unstated) inner->maxScore = group.passScore;
}

void refuseTestsBesideGroups(const Problem& problem, const TestGroup& secret) {
  const auto test = std::ranges::find(secret.members, false, &TestGroup::Member::isGroup);
  if (test == secret.members.end() || std::ranges::none_of(secret.members, &TestGroup::Member::isGroup))
    return;
  throw OperatorError(
      "{}: in no group, though data/secret has groups; a group is a folder with a test_group.yaml",
      problem.tests[test->index].input);
}

void readGroupScoring(Reading& reading) {
  Problem& problem = reading.problem;
  for (std::size_t index = 0; index < problem.groups.size(); ++index) {
    readGroupRules(problem, index, reading.groupSettings[index]);
  }
  TestGroup& root = problem.groups[0];
  root.aggregation = Aggregation::Sum;
  root.ignoresSample = true;
  for (std::size_t index = 1; index < problem.groups.size(); ++index) {
    const TestGroup& group = problem.groups[index];
    if (group.name == "secret") {
      root.maxScore = group.maxScore;
      if (problem.format == Format::Version2025) refuseTestsBesideGroups(problem, group);
    }
    if (group.name.starts_with("secret")) shareMaxScore(reading, index);
  }
}

}  // namespace

void readScoringRules(Reading& reading) {
  Problem& problem = reading.problem;
  const auto current = firstSetting(reading, {"max_score", "score_aggregation", "require_pass", "scoring"});
  const auto legacy =
      firstSetting(reading, {"grading", "grader_flags", "accept_score", "reject_score", "range"});
  if (problem.scoring == Scoring::PassFail) {
    if (current) current->fail("only a problem with 'type: scoring' in problem.yaml has scores");
    for (const Yaml& settings : reading.groupSettings) {
      if (const Yaml grading = settings["grading"]; grading.textOr("") == "custom")
        grading.fail("a custom grader is supported only with 'type: scoring'");
    }
    if (legacy) reading.warn("{}: grader settings are not used in a pass-fail problem", legacy->where());
    problem.groups[0].maxScore = kDefaultMaxScore;
    return;
  }
  if (current && (legacy || problem.format == Format::Legacy)) {
    current->fail(legacy ? "cannot be mixed with the legacy grader settings at " + legacy->where()
                         : "needs 'problem_format_version: 2025-09' in problem.yaml");
  }
  if (legacy && problem.format != Format::Legacy) {
    reading.warn("{}: these are legacy grader settings, so the legacy rules score this problem",
                 legacy->where());
    problem.scoring = Scoring::LegacyGrader;
    problem.checkerScores = !problem.checkers.empty();
  }
  if (problem.scoring == Scoring::LegacyGrader) {
    readLegacyGrader(reading);
  } else {
    if (problem.lowestWins)
      throw OperatorError("{}: 'objective: min' needs the legacy format's scores",
                          problem.root / "problem.yaml");
    readGroupScoring(reading);
  }
}

}  // namespace judge::package
