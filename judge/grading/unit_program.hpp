#pragma once

#include "base/pattern.hpp"
#include "grading/problem_setup.hpp"

// Building a program together with unit tests. Only unit_build.cpp and the builder of each family of
// languages use this.

namespace judge::grading {

/// Frameworks and tests take long to compile, and that is no student's doing.
inline constexpr sandbox::Limits kFrameworkLimits{.cpuSeconds = 180};

/// A program, and the test files to build it with.
struct UnitBuild {
  const ProblemSetup& setup;
  const build::BuildRequest& request;
  const SourceFiles& tests;
  bool hidesTests = false;  ///< Whether no message may quote them.
};

/// Changes when the framework is upgraded, which the toolchain's own identity may miss.
std::string installedVersion(const std::vector<std::string>& paths);

/// What all languages share: the files that are built, and the steps' messages.
class UnitProgram {
 public:
  explicit UnitProgram(const UnitBuild& what);

 protected:
  enum class Saw { Program, Tests, Objects };

  bool isProvided(const std::string& name) const { return hasFile(rules_.provided, name); }
  SourceFiles allFiles() const;
  const build::Toolchain& tools() const { return execution_.builder.toolchain(*request_.language); }

  /// Runs a step, and adds what may be shown of its messages.
  job::Outcome runStep(const job::Job& job, Saw saw);
  /// For the driver, whose failure is ours.
  job::Outcome runOwnStep(const job::Job& job) const;
  /// The tests would call the student's in the place of the framework's. `definition` finds a name as its
  /// first group.
  void refuseOwnAssertions(const SourceFiles& files, const Pattern& definition);
  /// `job` with the data files of the program and the tests in its working folder.
  job::Job withWorkingFiles(job::Job job) const;

  const ProblemSetup& setup_;
  ExecutionContext& execution_;
  const package::GradingRules& rules_;
  const build::BuildRequest& request_;
  SourceFiles reference_;
  SourceFiles tests_;
  package::Framework framework_;
  SourceFiles own_;  ///< The student's files and the provided ones.
  build::Program program_;

 private:
  bool isReplaced(const SourceFile& file) const;

  bool hidesTests_;
};

/// Each gives a program whose `unitStart` runs the framework's driver.
build::Program buildNativeTests(const UnitBuild& what);
build::Program buildPythonTests(const UnitBuild& what);
build::Program buildJavaTests(const UnitBuild& what);

/// Whether this machine or the teacher's `files` have the framework.
bool hasNativeFramework(package::Framework framework, const SourceFiles& files);
bool hasJUnit(const SourceFiles& files);
/// What to do if the judge's Python lacks it; else nothing.
std::optional<std::string> lackOfPytest(ExecutionContext& execution);

}  // namespace judge::grading
