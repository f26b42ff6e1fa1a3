#include "grading/unit_driver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "grading/unit_build.hpp"

namespace judge::grading {
namespace {

constexpr std::size_t kRecordFields = 11;

int lineIn(std::string_view text) {
  return static_cast<int>(std::clamp(parseNumber(text).value_or(0), 0.0, 1e9));
}

std::optional<double> finiteNumberIn(std::string_view text) {
  const std::optional<double> number = parseNumber(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

UnitRecord recordFrom(const std::vector<std::string>& fields, const std::string& success) {
  using Status = UnitRecord::Status;
  const Status status = fields[0] == success   ? Status::Passed
                        : fields[0] == "skip"  ? Status::Skipped
                        : fields[0] == "error" ? Status::Threw
                                               : Status::Failed;
  return {status,
          fields[1],
          fields[2],
          fields[3],
          fs::path(fields[4]).lexically_normal(),
          lineIn(fields[5]),
          fields[6],
          fields[7],
          finiteNumberIn(fields[8]),
          finiteNumberIn(fields[9]),
          fields[10]};
}

/// What a Python driver must know of these tests to load them: their files, and the examples of a doctest.
std::string loadingOf(const UnitCases& units, package::Framework framework) {
  std::vector<std::string> parts;
  for (const package::UnitCase* unit : units) {
    const std::string& selector = unit->selector;
    const std::size_t fileEnd = selector.find(framework == package::Framework::Pytest ? "::" : "\n");
    const std::string part =
        (contains(selector, "\"doc\": ") ? selector : selector.substr(0, fileEnd)) + '\0';
    if (parts.empty() || parts.back() != part) parts.push_back(part);
  }
  return joined(parts, "");
}

}  // namespace

void readRecords(const std::string& mark, const std::string& success, DriverRun& run) {
  const std::string output = run.outcome.output.text();
  std::string printed;
  std::size_t at = 0;
  for (std::size_t start = 0; (start = output.find(mark + '\0', at)) != std::string::npos;) {
    printed += output.substr(at, start - at);
    std::vector<std::string> fields;
    at = start + mark.size() + 1;
    for (std::size_t end = 0;
         fields.size() < kRecordFields && (end = output.find('\0', at)) != std::string::npos; at = end + 1)
      fields.push_back(output.substr(at, end - at));
    if (fields.size() < kRecordFields) {
      at = output.size();
    } else if (fields[0] == "end") {
      run.ended = true;
      for (const std::string& word : splitWords(fields[6]))
        run.cleanTestsMs.push_back(std::max(0.0, finiteNumberIn(word).value_or(0)));
    } else if (fields[0] == "loaded") {
      run.loadedSilently = printed.empty();
    } else if (!run.ended) {
      run.records.push_back(recordFrom(fields, success));
      run.records.back().printed = std::exchange(printed, "");
    }
  }
  run.outcome.output = job::Blob(printed + output.substr(at));
}

double UnitRecord::share() const {
  if (status == Status::Skipped) return 0;
  if (score && weight.value_or(0) > 0) return std::clamp(*score / *weight, 0.0, 1.0);
  return passed() ? 1 : 0;
}

const UnitRecord* DriverRun::recordOf(const package::UnitCase& unit) const {
  const UnitRecord* deciding = nullptr;
  for (const UnitRecord& record : records) {
    if (record.selector == unit.selector && (deciding == nullptr || deciding->passed())) deciding = &record;
  }
  if (deciding != nullptr) return deciding;
  const auto obstacle = std::ranges::find_if(
      records, [](const UnitRecord& record) { return record.selector.empty() && record.share() == 0; });
  return obstacle != records.end() ? &*obstacle : nullptr;
}

const job::Blob& executableOf(const build::Program& program, const package::UnitCase& unit) {
  return (unit.apart ? program.visibleUnitStart : program.unitStart)
      .files.at(unit.apart.value_or(unit.executable));
}

DriverRun runDriver(const ProblemSetup& setup, const build::Program& program, const package::UnitCase& host,
                    const UnitCases& units, sandbox::Limits limits) {
  limits.cpuSeconds *= std::max(1.0, static_cast<double>(units.size()));
  return runDriverWithin(setup, program, host, units, limits);
}

DriverRun runDriverWithin(const ProblemSetup& setup, const build::Program& program,
                          const package::UnitCase& host, const UnitCases& units, sandbox::Limits limits) {
  const package::UnitTests& rules = *setup.problem().rules.unitTests;
  std::string selectors;
  for (const package::UnitCase* unit : units) selectors.append(unit->selector).push_back('\0');
  const bool isPython = &program.family() == &build::kPythonFamily;
  const std::string asked = isPython ? loadingOf(units, rules.framework) : selectors;
  const std::string password = host.secret + (host.apart ? "visible" : "all") + asked;
  const std::string mark = sha256("mark" + password);
  const std::string success = sha256("success" + password);
  build::Program driver{program.language, {}, host.apart ? program.visibleUnitStart : program.unitStart};
  if (!host.executable.empty())
    driver.start.command[0] = job::kFilesFolder + "/" + host.apart.value_or(host.executable);
  DriverRun run{.limits = limits};
  limits.cpuSeconds += factsOf(rules.framework).startSeconds;
  job::Job job = driver.job(job::JobKind::Submission, limits);
  const std::string mode = rules.skipped == package::Skipped::Run ? "run" : "";
  job.input = job::Blob(joined({mark, success, mode, asked}, std::string(1, '\0')));
  if (isPython)
    job.scratch.insert_or_assign(".judge-request", std::exchange(job.input, job::Blob(selectors)));
  // A run of several decides, so it must not meet what others left in a library.
  job.hasSiblings = units.size() == 1;
  run.outcome = setup.execution().runner.run(job);
  readRecords(mark, success, run);
  return run;
}

std::string messageOf(const ProblemSetup& setup, const UnitRecord& record, const package::UnitCase& unit) {
  constexpr std::size_t kAssertionBytes = 2 * kKiB;
  if (record.status == UnitRecord::Status::Skipped) return "the test was skipped";
  std::string message = shortened(trimmed(record.message), kAssertionBytes);
  if (record.share() > 0 || record.passed()) {
    message = fmt::format("the test gave {:g} of {:g} points{}{}", record.score.value_or(0),
                          record.weight.value_or(0), message.empty() ? "" : "\n", message);
  }
  if (message.empty()) message = "the test failed";
  const SourceFiles& files = setup.problem().rules.unitTests->files;
  const auto file = std::ranges::find(files, record.file, &SourceFile::name);
  if (file == files.end() || record.line < 1 || record.passed()) return printable(message);
  message += fmt::format("\nat {}:{}", record.file, record.line);
  const std::vector<std::string> lines = splitLines(file->text);
  if (record.file == unit.file && record.line >= unit.firstLine &&
      record.line <= std::min<int>(unit.lastLine, std::ssize(lines)))
    message += ": " + shortened(trimmed(lines[record.line - 1]), 300);
  return printable(message);
}

DriverRun runOneTest(const ProblemSetup& setup, const build::Program& program, const package::UnitCase& unit,
                     const std::vector<package::TestCase>& tests, const sandbox::Limits& limits) {
  UnitCases units;
  for (const package::TestCase& test : tests) {
    const package::UnitCase* other = test.unitCase();
    if (unit.company != package::Company::AfterOthers || other == nullptr || !isBeside(unit, *other))
      continue;
    if (other->selector == unit.selector) break;
    units.push_back(other);
  }
  units.push_back(&unit);
  return runDriver(setup, program, unit, units, limits);
}

bool isBeside(const package::UnitCase& host, const package::UnitCase& other) {
  return host.apart ? host.apart == other.apart : host.executable == other.executable;
}

}  // namespace judge::grading
