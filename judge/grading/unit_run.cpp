#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "grading/evidence.hpp"
#include "grading/unit_together.hpp"

namespace judge::grading {
namespace {

Judgement judgementOf(const ProblemSetup& setup, const UnitRecord& record, const package::UnitCase& unit) {
  if (record.share() == 1) return {Result::AC};
  Judgement judgement{Result::WA, messageOf(setup, record, unit)};
  if (record.share() > 0) {
    judgement.verdict = Result::AC;
    judgement.credit.multiplier = record.share();
  } else if (record.status == UnitRecord::Status::Threw) {
    const bool lacksMemory =
        record.message.starts_with("MemoryError") || record.message.starts_with("java.lang.OutOfMemoryError");
    judgement.verdict = lacksMemory ? Result::MLE : Result::RTE;
  }
  return judgement;
}

/// What is known of `unit` from a run, with what was printed since the test before it.
Judged judgedIn(const DriverRun& run, const package::UnitCase& unit, const TestContext& context,
                bool isLast) {
  std::string printed;
  for (const UnitRecord& record : run.records) {
    if (record.selector == unit.selector || record.selector.empty()) printed += record.printed;
  }
  if (isLast) printed += run.outcome.output.text();
  Judged judged{run.outcome, {Result::RTE, "the program ended, with exit code 0, before the test did"}};
  if (!printed.empty()) judged.evidence = Evidence{.output = excerptOf(job::Blob(printed))};
  const TestContext ofRun{context.setup, context.program, context.data, run.limits};
  if (const std::optional<Judgement> failure = isLast ? ofRun.failureOf(run.outcome) : std::nullopt) {
    judged.judgement = *failure;
  } else if (const UnitRecord* record = run.recordOf(unit)) {
    judged.judgement = judgementOf(context.setup, *record, unit);
  } else if (run.ended) {
    judged.judgement = {Result::WA, "with this program, the test does not exist"};
  }
  return judged;
}

/// Within part of one test's limits. Slower tests gain little by it, and one that hangs must not cost much.
DriverRun runQuickly(const UnitGroup& group, const TestContext& context) {
  sandbox::Limits limits = context.limits;
  limits.cpuSeconds = std::min(limits.cpuSeconds, 4.0) / 2;
  return runDriverWithin(context.setup, context.program, *group.host, group.units, limits);
}

/// A native program starts so quickly that its driver does not look at the state.
bool triesQuickRun(const TestContext& context) {
  return context.setup.execution().runner.allowsFastBuild() && !context.program.family().isNative;
}

}  // namespace

Judged runAs(const package::UnitCase& unit, const TestContext& context) {
  const DriverRun run =
      runOneTest(context.setup, context.program, unit, context.setup.problem().tests, context.limits);
  Judged judged = judgedIn(run, unit, context, true);
  // In a run of all tests, a suite's tear-down would fail only the last.
  const auto passed = [&](const UnitRecord& record) {
    return record.selector == unit.selector && record.passed();
  };
  const bool failsAfterwards =
      judged.judgement.verdict != Result::AC && std::ranges::any_of(run.records, passed);
  const bool cameToEnd = run.outcome.succeeded() && run.ended;
  // One that needs the tests before it may have been cut short by a crash of theirs.
  const bool wasNotReached = unit.company == package::Company::AfterOthers && run.recordOf(unit) == nullptr &&
                             judged.judgement.verdict == Result::RTE;
  judged.runsWithOthers =
      unit.company != package::Company::Alone && !failsAfterwards && (cameToEnd || wasNotReached);
  return judged;
}

std::vector<UnitGroup> groupsOf(const std::vector<package::TestCase>& tests,
                                const std::vector<bool>& takePart) {
  std::vector<UnitGroup> groups;
  for (std::size_t index = 0; index < tests.size(); ++index) {
    const package::UnitCase* unit = tests[index].unitCase();
    const auto isOwn = [&](const UnitGroup& group) {
      return group.host->apart == unit->apart && isBeside(*group.host, *unit);
    };
    if (takePart[index] && std::ranges::none_of(groups, isOwn)) groups.push_back({unit});
  }
  for (UnitGroup& group : groups) {
    for (std::size_t index = 0; index < tests.size(); ++index) {
      if (!takePart[index] || !isBeside(*group.host, *tests[index].unitCase())) continue;
      group.units.push_back(tests[index].unitCase());
      group.indices.push_back(index);
    }
  }
  std::erase_if(groups, [](const UnitGroup& group) { return group.units.size() < 2; });
  return groups;
}

std::map<std::size_t, Judged> runTogether(const UnitGroup& group, const TestContext& context) {
  // The cache mostly has the quick run already.
  DriverRun run = triesQuickRun(context) ? runQuickly(group, context) : DriverRun();
  if (!run.outcome.succeeded())
    run = runDriver(context.setup, context.program, *group.host, group.units, context.limits);
  // The limits on memory and output are for one test.
  const bool isCramped = run.outcome.ending == sandbox::Ending::MemoryLimit ||
                         run.outcome.ending == sandbox::Ending::OutputLimit;
  std::map<std::size_t, Judged> decided;
  for (std::size_t at = 0; at < group.units.size(); ++at) {
    const package::UnitCase& unit = *group.units[at];
    const bool endedHere = !run.ended && run.recordOf(unit) == nullptr;
    if (run.ended && run.recordOf(unit) == nullptr) continue;
    Judged judged = judgedIn(run, unit, context, endedHere);
    if (unit.apart == group.host->apart && !(endedHere && isCramped) &&
        judged.judgement.verdict != Result::MLE)
      decided.emplace(group.indices[at], std::move(judged));
    if (endedHere) break;
  }
  return decided;
}

std::optional<std::map<std::size_t, Judged>> runAsIfAlone(const UnitGroup& group,
                                                          const TestContext& context) {
  if (!triesQuickRun(context)) return std::nullopt;
  const DriverRun run = runQuickly(group, context);
  const job::Outcome& outcome = run.outcome;
  // Each test would show these.
  const bool hasCommonOutput =
      !(run.loadedSilently || std::ranges::all_of(run.records, &std::string::empty, &UnitRecord::printed)) ||
      outcome.output.size() > 0 || !outcome.errorOutput.empty();
  if (!outcome.succeeded() || run.cleanTestsMs.size() != run.records.size() || hasCommonOutput)
    return std::nullopt;
  const double allMs = std::min(outcome.cpuMs, std::reduce(run.cleanTestsMs.begin(), run.cleanTestsMs.end()));
  std::map<std::size_t, Judged> decided;
  for (std::size_t at = 0; at < group.units.size(); ++at) {
    const package::UnitCase& unit = *group.units[at];
    Judged judged = judgedIn(run, unit, context, false);
    // Nothing tells which test was refused a call.
    const bool needsOwnRun = judged.judgement.verdict == Result::MLE ||
                             (judged.judgement.verdict != Result::AC && outcome.refusal);
    // The JVM tries a class's initializer only once.
    const bool metEarlierFault = contains(judged.judgement.message, "NoClassDefFoundError");
    if (run.recordOf(unit) == nullptr || needsOwnRun || metEarlierFault) return std::nullopt;
    double othersMs = allMs;
    for (std::size_t record = 0; record < run.records.size(); ++record)
      othersMs -= run.records[record].selector == unit.selector ? run.cleanTestsMs[record] : 0;
    judged.outcome.cpuMs -= std::max(0.0, othersMs);
    judged.outcome.wallMs = std::max(judged.outcome.cpuMs, outcome.wallMs - std::max(0.0, othersMs));
    if (unit.apart == group.host->apart) decided.emplace(group.indices[at], std::move(judged));
  }
  return decided;
}

}  // namespace judge::grading
