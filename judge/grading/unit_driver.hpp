#pragma once

#include "grading/problem_setup.hpp"

// A driver in data/unit/ runs the framework's own runner. Every field below ends with a NUL.
//
// Before any code of the student's runs, the driver reads a request from stdin: a mark, a word for success,
// "run" if skipped tests are to run and else nothing, and the selectors of the tests to run. Those run in the
// framework's own order. With no selector, all tests run.
//
// Python's driver loads the tests before it knows which to run, so that it can be forked for each. It finds
// the request in the file .judge-request, with the files to load in the place of the selectors. Those are on
// stdin.
//
// For each test that ends or is skipped, it writes a record to stdout: the mark, a status, and then the
// selector, name, name without parameters, file, line, message, title, weight, score and visibility, as
// UnitRecord describes them. The status is the word for success, "fail", "error" or "skip". A test may get
// several records, as when its suite's tear-down fails after it. A last record has the status "end". All else
// on stdout is what the tests and the program printed, so the framework's own report must be silent.
//
// If the driver saw each of several tests start from the same state, the message of that last record lists
// their milliseconds. Before the first of them it may write a record with the status "loaded".
//
// The mark and the word come from a hash of the teacher's files, so no output or exit code of a program
// passes for a result, and yet equal runs are equal jobs for the cache.

namespace judge::grading {

struct UnitRecord {
  enum class Status { Passed, Failed, Threw, Skipped };
  Status status = Status::Failed;
  /// As it was asked for. It names one test whatever the student's code is, and holds no line number. It is
  /// empty for a failure that keeps tests from starting, such as that of a suite's set-up.
  std::string selector;
  std::string name;       ///< The framework's.
  std::string plainName;  ///< With a number in the place of its parameters; empty if `name` holds none.
  std::string file;
  int line = 0;         ///< In the test: of the failure, or else of its start.
  std::string message;  ///< Why it failed or was skipped.
  std::string title;    ///< It holds no parameter.
  std::optional<double> weight;
  std::optional<double> score;  ///< The part of `weight` that the test gave, if it says so itself.
  std::string visibility;       ///< "visible", "hidden", or empty if the test does not say.
  std::string printed;          ///< What came on stdout since the record before.

  bool passed() const { return status == Status::Passed; }
  /// The share of its points that the test earned.
  double share() const;
};

struct DriverRun {
  job::Outcome outcome;  ///< Its output is only what came after the last record.
  sandbox::Limits limits;
  std::vector<UnitRecord> records;
  bool ended = false;  ///< Whether the framework came to its end.
  /// For each record, if the driver saw that no test left anything behind for the next.
  std::vector<double> cleanTestsMs;
  bool loadedSilently = false;  ///< Whether it is known that nothing was printed before the first test.

  /// A test's first record that is no success, else its success, else what kept it from starting, else null.
  const UnitRecord* recordOf(const package::UnitCase& unit) const;
};

/// Takes the records out of the run's output.
void readRecords(const std::string& mark, const std::string& success, DriverRun& run);

/// Tests in the framework's order.
using UnitCases = std::vector<const package::UnitCase*>;

/// The executable in which a C or C++ test runs.
const job::Blob& executableOf(const build::Program& program, const package::UnitCase& unit);

/// Runs `units` in one process of the executable of `host`, with the time of `limits` for each. None stands
/// for all.
DriverRun runDriver(const ProblemSetup& setup, const build::Program& program, const package::UnitCase& host,
                    const UnitCases& units, sandbox::Limits limits);

/// The same with the limits of one test for them all.
DriverRun runDriverWithin(const ProblemSetup& setup, const build::Program& program,
                          const package::UnitCase& host, const UnitCases& units, sandbox::Limits limits);

/// Runs `unit`, after the tests before it if it needs them.
DriverRun runOneTest(const ProblemSetup& setup, const build::Program& program, const package::UnitCase& unit,
                     const std::vector<package::TestCase>& tests, const sandbox::Limits& limits);

/// Whether the executable in which `host` runs holds `other` too.
bool isBeside(const package::UnitCase& host, const package::UnitCase& other);

/// The framework's message, then the assertion. Only a line of the test itself is quoted, whatever the record
/// says.
std::string messageOf(const ProblemSetup& setup, const UnitRecord& record, const package::UnitCase& unit);

}  // namespace judge::grading
