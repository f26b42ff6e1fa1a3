#include "grading/unit_reference.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "grading/extra_limits.hpp"
#include "grading/unit_build.hpp"
#include "grading/unit_source.hpp"

namespace judge::grading {
namespace {

constexpr std::size_t kMostUnitTests = 10000;

/// A test that gives its own score may give the reference less than all.
bool isPassed(const UnitRecord& record) {
  return record.passed() || record.share() == 1;
}

bool passes(const DriverRun& run, const package::UnitCase& unit) {
  const UnitRecord* record = run.recordOf(unit);
  return run.outcome.succeeded() && record != nullptr && isPassed(*record);
}

/// A line that names the call which the sandbox refused, if any.
std::string refusalLine(const DriverRun& run) {
  return run.outcome.refusal ? "\n" + build::refusalInWords(run.outcome) : "";
}

}  // namespace

void refuseUnitTests(const ProblemSetup& setup, const std::string& cause) {
  throw OperatorError("{}: unit_tests: {}", setup.problem().rules.file.string(), cause);
}

UnitReference::UnitReference(const ProblemSetup& setup, const SourceFiles& files, bool areApart)
    : setup_(setup), files_(files), name_(setup.problem().reference->name) {
  const build::BuildRequest request = requestForExample(setup, *setup.problem().reference);
  for (const SourceFiles* some : {&setup.problem().rules.unitTests->files, &request.files}) {
    for (const SourceFile& file : *some) secret_ = sha256(secret_ + file.text);
  }
  program_ = buildWithTestFiles(setup, request, files, false);
  if (!program_.compile.ok)
    refuseUnitTests(setup,
                    fmt::format("the tests do not compile with {}:\n{}", name_, program_.compile.message));
  limits_ = withExtraLimits(setup, program_, setup.limits());
  if (areApart) program_.visibleUnitStart = program_.unitStart;
}

std::vector<ListedTest> UnitReference::list() const {
  std::vector<ListedTest> tests;
  if (!program_.family().isNative) addTestsOf("", tests);
  for (const auto& [name, blob] : program_.unitStart.files) {
    if (program_.family().isNative && name.starts_with(build::kProgramFile)) addTestsOf(name, tests);
  }
  return tests;
}

void UnitReference::addTestsOf(const std::string& executable, std::vector<ListedTest>& tests) const {
  sandbox::Limits limits = limits_;
  limits.cpuSeconds = std::max(120.0, 10 * limits.cpuSeconds);
  limits.memoryBytes = std::max(limits.memoryBytes, kGiB);
  limits.outputBytes += 32 * kMiB;
  const package::UnitCase all{.executable = executable, .secret = secret_};
  const DriverRun run = runDriver(setup_, program_, all, {}, limits);
  if (!run.outcome.succeeded() || !run.ended) {
    refuseUnitTests(
        setup_,
        fmt::format("{} {} while it ran the tests{}\n{}", name_, job::endingInWords(run.outcome, limits),
                    run.records.empty() ? "" : ", after " + printableLine(run.records.back().name),
                    printable(shortened(run.outcome.errorOutput, kKiB)) + refusalLine(run)));
  }
  if (run.records.size() > kMostUnitTests)
    refuseUnitTests(setup_, fmt::format("there are more than {} tests", kMostUnitTests));
  // A file with no main of its own is part of every executable.
  std::set<std::pair<std::string, std::string>> elsewhere;
  for (const ListedTest& test : tests) elsewhere.emplace(test.unit.selector, test.record.file);
  std::set<std::string> seen;
  for (const UnitRecord& record : run.records) {
    const bool isSkipped = record.status == UnitRecord::Status::Skipped;
    if (record.selector.empty() && !isSkipped)
      refuseUnitTests(
          setup_, fmt::format("the tests cannot start with {}: {}\n{}", name_, messageOf(setup_, record, all),
                              printable(shortened(run.outcome.errorOutput, kKiB)) + refusalLine(run)));
    if (!record.selector.empty() &&
        (!seen.insert(record.selector).second || elsewhere.contains({record.selector, record.file})))
      continue;
    ListedTest test{{executable, record.selector, record.file, 0, 0, secret_, record.title}, record};
    locate(test.unit, record);
    if (const UnitRecord* deciding = run.recordOf(test.unit); !isSkipped && !isPassed(*deciding)) {
      test.record.status =
          deciding->status == UnitRecord::Status::Skipped ? UnitRecord::Status::Failed : deciding->status;
      test.record.score = deciding->score;
      test.record.message = faultIn(run, test.unit);
    }
    tests.push_back(std::move(test));
  }
}

/// Unity's runner, and a subclass in Java, may stand in another file than the test.
void UnitReference::locate(package::UnitCase& unit, const UnitRecord& record) const {
  for (const bool asReported : {true, false}) {
    for (const SourceFile& file : files_) {
      if (unit.firstLine > 0 || asReported != (file.name == record.file) || isOfFramework(file.name))
        continue;
      std::tie(unit.firstLine, unit.lastLine) = linesOfTest(file, record.name, asReported ? record.line : 0);
      if (unit.firstLine > 0) unit.file = file.name;
    }
  }
}

std::string UnitReference::faultIn(const DriverRun& run, const package::UnitCase& unit) const {
  const UnitRecord* record = run.recordOf(unit);
  if (!run.outcome.succeeded()) return "it " + job::endingInWords(run.outcome, run.limits) + refusalLine(run);
  return (record != nullptr ? messageOf(setup_, *record, unit) : "the framework did not run it") +
         refusalLine(run);
}

UnitRecord UnitReference::settleCompany(package::TestCase& test, const UnitRecord& amongAll,
                                        const std::vector<package::TestCase>& tests) const {
  auto& unit = std::get<package::UnitCase>(test.kind);
  const bool passesAmongAll = isPassed(amongAll);
  DriverRun run = runDriver(setup_, program_, unit, {&unit}, limits_);
  unit.company = passesAmongAll ? package::Company::Either : package::Company::Alone;
  if (passes(run, unit)) return *run.recordOf(unit);
  const std::string fails = fmt::format("{} fails {}", name_, printableLine(amongAll.name));
  if (!passesAmongAll) refuseUnitTests(setup_, fmt::format("{}: {}", fails, amongAll.message));
  if (run.outcome.ending != sandbox::Ending::Exited && run.outcome.ending != sandbox::Ending::Signalled) {
    refuseUnitTests(
        setup_, fmt::format("{}: {}; raise the limit, which holds for each test", fails, faultIn(run, unit)));
  }
  unit.company = package::Company::AfterOthers;
  run = runOneTest(setup_, program_, unit, tests, limits_);
  if (passes(run, unit)) return *run.recordOf(unit);
  refuseUnitTests(setup_, fmt::format("{} in a second run, alone or after the tests before it: {}", fails,
                                      faultIn(run, unit)));
}

bool UnitReference::passesTogether(const package::UnitCase& host, const UnitCases& units) const {
  const DriverRun run = runDriver(setup_, program_, host, units, limits_);
  return std::ranges::all_of(units, [&](const package::UnitCase* unit) { return passes(run, *unit); });
}

}  // namespace judge::grading
