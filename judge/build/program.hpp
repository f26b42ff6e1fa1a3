#pragma once

#include "build/language.hpp"
#include "job/job.hpp"
#include "model/submission.hpp"
#include "model/verdict.hpp"
#include "source/prepared.hpp"

namespace judge::build {

/// Sources to build.
struct BuildRequest : source::Prepared {
  const Language* language = nullptr;  ///< Null for a package's folder with a `build` or `run` script.
  std::vector<std::string> extraFlags;
  sandbox::Limits limits{.cpuSeconds = 20};
  SourceFiles workingFiles;  ///< What each run finds in its working folder.
  SourceFiles dataFiles;     ///< The student's. They lie there too, and beside a script or its classes.
  std::string madeProgram;   ///< If a tool builds it, the file that this must make.
  BuildRecipe recipe;
  ProjectTree tree;
};

/// What came of a build. Only if `compile.ok` can it run.
struct Program {
  const Language* language = nullptr;
  CompileResult compile;
  job::Job start;             ///< Lacks the kind, the limits and the input.
  job::Job unitStart;         ///< The same as `start` for its unit tests, if it was built with any.
  job::Job visibleUnitStart;  ///< The same again without the secret tests, if some are secret and some not.
  job::Blob source;           ///< Of its main file, where a checker may ask for it.
  job::Blobs tree;  ///< The work as a folder, with what its build made, for the teacher's own commands.

  const Family& family() const { return language != nullptr ? *language->family : kOtherFamily; }
  double timeFactor() const { return language != nullptr ? language->timeFactor : 1; }

  /// What was built is no program after all.
  Program refused(const std::string& cause) const {
    return {language, {false, compile.message + cause, compile.cached}};
  }

  /// One run. `limits` are the problem's: the language's time factor and extra memory are added here.
  job::Job job(job::JobKind kind, const sandbox::Limits& limits,
               const std::vector<std::string>& arguments = {}) const;
};

}  // namespace judge::build
