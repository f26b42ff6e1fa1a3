// A driver in data/unit/ runs the framework. Before any code of the student's runs, it reads a request from
// stdin: a mark, a word for success, and the name and selector of one test, or neither for all tests. For
// each test that ends it writes a record to stdout: the mark, a status, the test's name and selector, a file,
// a line and a message. The status is that word, or "fail", "error" or "skip". A last record says "end".
// Every field ends with a NUL.
//
// The mark and the word come from a hash of the teacher's files, so no output or exit code of a program
// passes for a result, and yet equal runs are equal jobs for the cache.

#include "grading/unit_tests.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "build/failure.hpp"
#include "grading/test_kinds.hpp"
#include "grading/unit_build.hpp"
#include "grading/unit_source.hpp"
#include "package/load.hpp"

namespace judge::grading {
namespace {

using package::TestCase;

constexpr std::size_t kAssertionBytes = 2 * kKiB;
constexpr std::size_t kMostUnitTests = 10000;

struct UnitRecord {
  enum class Status { Passed, Failed, Threw, Skipped };
  Status status = Status::Failed;
  std::string name;
  std::string selector;
  std::string file;
  int line = 0;
  std::string message;
};

struct DriverRun {
  job::Outcome outcome;
  std::vector<UnitRecord> records;
  bool ended = false;  ///< Whether the framework came to its end.
};

/// Unity has printed why a test failed, as in `stack_test.c:12:test_pop:FAIL: Expected 1 Was 2`.
void takeUnityMessage(std::string_view printed, UnitRecord& record) {
  const std::size_t failure = printed.rfind(":FAIL");
  if (failure == std::string::npos) return;
  record.message = trimmed(printed.substr(std::min(failure + 6, printed.size())));
  const std::size_t place = printed.rfind(record.file + ":", failure);
  if (place == std::string::npos) return;
  const std::string_view rest = printed.substr(place + record.file.size() + 1);
  record.line =
      static_cast<int>(std::clamp(parseNumber(rest.substr(0, rest.find(':'))).value_or(0), 0.0, 1e9));
}

DriverRun runDriver(const ProblemSetup& setup, const build::Program& program, const TestCase& test,
                    sandbox::Limits limits) {
  const package::Framework framework = setup.problem().rules.unitTests->framework;
  const package::UnitCase& unit = *test.unitCase();
  const std::string mark = sha256(unit.secret + "mark" + test.name);
  const std::string success = sha256(unit.secret + "success" + test.name);
  build::Program driver{program.language, {}, program.unitStart};
  if (!unit.executable.empty()) driver.start.command[0] = job::kFilesFolder + "/" + unit.executable;
  limits.cpuSeconds += factsOf(framework).startSeconds;
  job::Job job = driver.job(job::JobKind::Submission, limits);
  job.input = job::Blob(joined({mark, success, test.name, unit.selector, ""}, std::string(1, '\0')));

  DriverRun run{setup.execution().runner.run(job)};
  const std::string output = run.outcome.output.text();
  for (std::size_t at = 0, start = 0; (start = output.find(mark + '\0', at)) != std::string::npos;) {
    const std::string_view printed = std::string_view(output).substr(at, start - at);
    std::vector<std::string> fields;
    at = start + mark.size() + 1;
    for (std::size_t end = 0; fields.size() < 6 && (end = output.find('\0', at)) != std::string::npos;
         at = end + 1)
      fields.push_back(output.substr(at, end - at));
    run.ended = fields.size() == 6 && fields[0] == "end";
    if (fields.size() < 6 || run.ended) break;
    using Status = UnitRecord::Status;
    const Status status = fields[0] == success   ? Status::Passed
                          : fields[0] == "skip"  ? Status::Skipped
                          : fields[0] == "error" ? Status::Threw
                                                 : Status::Failed;
    const int line = static_cast<int>(std::clamp(parseNumber(fields[4]).value_or(0), 0.0, 1e9));
    UnitRecord& record = run.records.emplace_back(
        UnitRecord{status, fields[1], fields[2], fs::path(fields[3]).lexically_normal(), line, fields[5]});
    if (framework == package::Framework::Unity && status == Status::Failed) takeUnityMessage(printed, record);
  }
  return run;
}

/// The framework's message, then the assertion. Only a line of the test itself is quoted, whatever the record
/// says.
std::string messageOf(const UnitRecord& record, const package::UnitCase& unit, const SourceFiles& files) {
  std::string message = shortened(trimmed(record.message), kAssertionBytes);
  if (record.status == UnitRecord::Status::Skipped) return "the test was skipped";
  if (message.empty()) message = "the test failed";
  const auto file = std::ranges::find(files, record.file, &SourceFile::name);
  if (file == files.end() || record.line < 1) return printable(message);
  message += fmt::format("\nat {}:{}", record.file, record.line);
  const std::vector<std::string> lines = splitLines(file->text);
  if (record.file == unit.file && record.line >= unit.firstLine &&
      record.line <= std::min<int>(unit.lastLine, std::ssize(lines)))
    message += ": " + shortened(trimmed(lines[record.line - 1]), 300);
  return printable(message);
}

/// The record that decides a test: its first that is no success, else a success, else none.
const UnitRecord* decidingRecord(const DriverRun& run, const TestCase& test) {
  const UnitRecord* deciding = nullptr;
  for (const UnitRecord& record : run.records) {
    if (record.name != test.name && record.selector != test.unitCase()->selector) continue;
    if (deciding == nullptr || deciding->status == UnitRecord::Status::Passed) deciding = &record;
  }
  return deciding;
}

/// Reads the list from the reference's run, and refuses what would cost students points.
class UnitLister {
 public:
  explicit UnitLister(const ProblemSetup& setup)
      : setup_(setup), problem_(setup.problem()), rules_(*problem_.rules.unitTests), limits_(setup.limits()) {
    limits_.cpuSeconds = std::max(30.0, 10 * limits_.cpuSeconds);
    limits_.memoryBytes = std::max(limits_.memoryBytes, kGiB);
    SourceFiles files = rules_.files;
    if (problem_.reference)
      std::ranges::copy(package::readProgram(problem_, *problem_.reference), std::back_inserter(files));
    for (const SourceFile& file : files) secret_ = sha256(secret_ + file.text);
    std::ranges::copy(problem_.rules.provided, std::back_inserter(files));
    if (const auto remedy = lackOf(rules_.framework, setup.execution(), files))
      refuse(fmt::format("{} is not on this machine; {}", factsOf(rules_.framework).title, *remedy));
  }

  std::vector<TestCase> list() {
    std::vector<TestCase> tests;
    if (problem_.reference) {
      tests = testsOfReference();
    } else {  // Nothing is secret, as in a student's copy of the problem.
      for (const auto& [name, unit] : rules_.stated)
        tests.push_back({.name = name, .secret = false, .kind = unit});
    }
    if (tests.empty())
      refuse(fmt::format("the reference solution runs no {} test", factsOf(rules_.framework).title));
    for (const std::string& pattern : rules_.visible) {
      for (TestCase* test : testsMatching("visible", pattern, tests)) test->secret = false;
    }
    // A whole name outranks a wildcard, and an earlier wildcard a later one.
    const std::vector lastFirst(rules_.points.rbegin(), rules_.points.rend());
    for (const bool wantsWildcard : {true, false}) {
      for (const auto& [pattern, points] : lastFirst) {
        if ((pattern.find_first_of("*?") != std::string::npos) != wantsWildcard) continue;
        for (TestCase* test : testsMatching("points", pattern, tests)) test->points = points;
      }
    }
    if (problem_.tests.empty() &&
        std::ranges::all_of(tests, [](const TestCase& test) { return test.points == 0; }))
      refuse("every test has 0 points");
    return tests;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw OperatorError("{}: unit_tests: {}", problem_.rules.file.string(), cause);
  }

  std::vector<TestCase> testsOfReference() {
    const build::Program& reference = setup_.example(*problem_.reference);
    if (!reference.compile.ok)
      refuse(fmt::format("the tests do not compile with {}:\n{}", problem_.reference->name,
                         reference.compile.message));
    std::vector<TestCase> tests;
    if (!reference.family().isNative) addTestsOf(reference, "", tests);
    for (const auto& [name, blob] : reference.unitStart.files) {
      if (name.starts_with(build::kProgramFile)) addTestsOf(reference, name, tests);
    }
    setup_.execution().pool.forEach(tests.size(),
                                    [&](std::size_t at) { requirePassAlone(reference, tests[at]); });
    return tests;
  }

  void addTestsOf(const build::Program& reference, const std::string& executable,
                  std::vector<TestCase>& tests) {
    const TestCase all{.kind = package::UnitCase{.executable = executable, .secret = secret_}};
    const DriverRun run = runDriver(setup_, reference, all, limits_);
    if (!run.outcome.succeeded() || !run.ended) {
      refuse(fmt::format("{} {} while it ran the tests{}\n{}", problem_.reference->name,
                         build::endingInWords(run.outcome, limits_),
                         run.records.empty() ? "" : ", after " + printableLine(run.records.back().name),
                         printable(shortened(run.outcome.errorOutput, kKiB))));
    }
    if (run.records.size() > kMostUnitTests)
      refuse(fmt::format("there are more than {} tests", kMostUnitTests));
    for (const UnitRecord& record : run.records) {
      if (record.status == UnitRecord::Status::Skipped) continue;
      if (record.selector.empty())
        refuse(fmt::format("the tests cannot be loaded with {}: {}", problem_.reference->name,
                           messageOf(record, {}, rules_.files)));
      TestCase test{.name = record.name};
      const auto same = std::ranges::find(tests, test.name, &TestCase::name);
      const package::UnitCase* other = same != tests.end() ? same->unitCase() : nullptr;
      if (other != nullptr && other->selector == record.selector &&
          (other->executable == executable || other->file == record.file))
        continue;
      if (other != nullptr)
        test.name +=
            fmt::format(" ({})", other->file != record.file ? record.file : std::to_string(tests.size() + 1));
      auto& unit = test.kind.emplace<package::UnitCase>(
          package::UnitCase{executable, record.selector, record.file, 0, 0, secret_});
      locate(unit, record);
      if (record.status != UnitRecord::Status::Passed)
        failures_[test.name] = messageOf(record, unit, rules_.files);
      tests.push_back(std::move(test));
    }
  }

  /// Unity's runner, and a subclass in Java, may stand in another file than the test.
  void locate(package::UnitCase& unit, const UnitRecord& record) const {
    for (const bool asReported : {true, false}) {
      for (const SourceFile& file : rules_.files) {
        if (unit.firstLine > 0 || asReported != (file.name == record.file) || isOfFramework(file.name))
          continue;
        std::tie(unit.firstLine, unit.lastLine) =
            linesOfTest(file, record.name, asReported ? record.line : 0);
        if (unit.firstLine > 0) unit.file = file.name;
      }
    }
  }

  void requirePassAlone(const build::Program& reference, const TestCase& test) const {
    // The first run is also the one that `verify` needs. A limit that is too tight is not this check's
    // matter.
    DriverRun run = runDriver(setup_, reference, test, setup_.limits());
    if (!run.outcome.succeeded()) run = runDriver(setup_, reference, test, limits_);
    const UnitRecord* record = decidingRecord(run, test);
    if (run.outcome.succeeded() && record != nullptr && record->status == UnitRecord::Status::Passed) return;
    const std::string& solution = problem_.reference->name;
    if (const auto failure = failures_.find(test.name); failure != failures_.end())
      refuse(fmt::format("{} fails {}: {}", solution, printableLine(test.name), failure->second));
    refuse(fmt::format("{} fails {}, when that test runs alone as it will for students: {}", solution,
                       printableLine(test.name),
                       record != nullptr && run.outcome.succeeded()
                           ? messageOf(*record, *test.unitCase(), rules_.files)
                           : "it " + build::endingInWords(run.outcome, limits_)));
  }

  /// If no whole name matches, a name's end may, as `test_pop` for `test_stack.py::test_pop[2]`.
  std::vector<TestCase*> testsMatching(std::string_view key, const std::string& pattern,
                                       std::vector<TestCase>& tests) const {
    const std::string glob = replaced(replaced(pattern, "\\", "\\\\"), "[", "\\[");
    const std::string bare = glob.ends_with("()") ? glob.substr(0, glob.size() - 2) : glob;
    const std::string dotted = replaced(bare, "#", ".");
    for (const std::vector<std::string>& globs :
         {std::vector{glob}, {dotted, "*[.:]" + dotted, dotted + "\\[*", "*[.:]" + dotted + "\\[*"}}) {
      std::vector<TestCase*> matching;
      for (TestCase& test : tests) {
        const auto matches = [&](const std::string& one) {
          return fnmatch(one.c_str(), test.name.c_str(), 0) == 0;
        };
        if (std::ranges::any_of(globs, matches)) matching.push_back(&test);
      }
      if (!matching.empty()) return matching;
    }
    std::vector<std::string> names;
    names.reserve(tests.size());
    for (const TestCase& test : tests) names.push_back(printableLine(test.name));
    refuse(fmt::format("'{}' under {} matches no test{}\nThe tests are: {}", printableLine(pattern), key,
                       didYouMean(pattern, names), shortened(joined(names, ", "), kKiB)));
  }

  const ProblemSetup& setup_;
  const package::Problem& problem_;
  const package::UnitTests& rules_;
  sandbox::Limits limits_;
  std::string secret_;
  std::map<std::string, std::string> failures_;  ///< By name, in the run of all tests.
};

}  // namespace

Judged runAs(const package::UnitCase& unit, const TestContext& context) {
  const TestCase& test = context.data.test;
  DriverRun run = runDriver(context.setup, context.program, test, context.limits);
  run.outcome.output = job::Blob();  // Nothing may show the mark.
  if (const std::optional<Judgement> failure = context.failureOf(run.outcome)) return {run.outcome, *failure};
  if (context.setup.problem().rules.unitTests->framework == package::Framework::Unity) {
    for (UnitRecord& one : run.records) one.file = unit.file;  // Unity names its runner's.
  }
  const UnitRecord* record = decidingRecord(run, test);
  if (record == nullptr)
    return {run.outcome, {Result::RTE, "the program ended, with exit code 0, before the test did"}};
  if (record->status == UnitRecord::Status::Passed) return {run.outcome, {Result::AC}};
  const bool lacksMemory =
      record->message.starts_with("MemoryError") || record->message.starts_with("java.lang.OutOfMemoryError");
  const Result ofException = lacksMemory ? Result::MLE : Result::RTE;
  const Result verdict = record->status == UnitRecord::Status::Threw ? ofException : Result::WA;
  return {run.outcome, {verdict, messageOf(*record, unit, context.setup.problem().rules.unitTests->files)}};
}

std::vector<TestCase> listUnitTests(const ProblemSetup& setup) try {
  return UnitLister(setup).list();
} catch (const build::UnavailableLanguage& error) {
  throw OperatorError("{}: unit_tests: {}", setup.problem().rules.file.string(), error.what());
}

}  // namespace judge::grading
