#pragma once

#include "grading/unit_driver.hpp"

namespace judge::grading {

/// A test as the reference's run of all tests reported it.
struct ListedTest {
  package::UnitCase unit;
  UnitRecord record;  ///< The one that decides it.
};

/// The reference solution, built with test files. Whatever would cost students points is an OperatorError.
class UnitReference {
 public:
  /// `areApart` says that `files` are those without the secret tests.
  UnitReference(const ProblemSetup& setup, const SourceFiles& files, bool areApart);

  /// In the framework's order, with the skipped ones.
  std::vector<ListedTest> list() const;
  /// Finds in which company the reference passes `test` within the problem's limits, and returns that run's
  /// record.
  UnitRecord settleCompany(package::TestCase& test, const UnitRecord& amongAll,
                           const std::vector<package::TestCase>& tests) const;
  /// Whether it passes all of `units` in one process.
  bool passesTogether(const package::UnitCase& host, const UnitCases& units) const;

 private:
  void addTestsOf(const std::string& executable, std::vector<ListedTest>& tests) const;
  void locate(package::UnitCase& unit, const UnitRecord& record) const;
  std::string faultIn(const DriverRun& run, const package::UnitCase& unit) const;

  const ProblemSetup& setup_;
  const SourceFiles& files_;
  const std::string& name_;
  std::string secret_;
  build::Program program_;
  sandbox::Limits limits_;
};

[[noreturn]] void refuseUnitTests(const ProblemSetup& setup, const std::string& cause);

}  // namespace judge::grading
