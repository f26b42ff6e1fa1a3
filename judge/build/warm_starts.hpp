#pragma once

#include "base/memo.hpp"
#include "build/fast_build.hpp"
#include "job/warm_start.hpp"

namespace judge::build {

/// Gives jobs of Python and Java their job::WarmStart. Each function leaves a job as it is under
/// --no-fast-build, or if the language's command is none that a host can stand in for. Thread-safe.
class WarmStarts {
 public:
  /// What a JVM keeps loaded from one test to the next.
  struct JavaFramework {
    std::vector<std::string> packages;
    /// Gives a class-data archive for the jars that start the class path, if there is one.
    std::function<std::optional<job::Blob>()> archive;
  };

  WarmStarts(job::Runner& runner, FastBuild& fast) : runner_(runner), fast_(fast) {}

  void addToCompile(const Toolchain& tools, job::Job& compile);
  /// For a whole program, or for JUnit's driver. `start` has no arguments yet.
  void addToProgram(const Toolchain& tools, job::Job& start, const JavaFramework& framework = {});
  /// For a script that looks at kCheckpoint before it reads its scratch folder, and again before its input.
  void addToPythonDriver(const Toolchain& tools, job::Job& start) const;

  /// What hosts need, from the cache or else from `make`. It is read only once.
  const job::Blobs& filesOnce(const job::Job& name, const std::function<job::Outcome()>& make);

  /// data/unit/python/judge_start.py has it too.
  static constexpr const char* kCheckpoint = "/judge-checkpoint";

 private:
  /// Lacks the command. Nothing if this JDK cannot build the hosts.
  std::optional<job::Job> javaHostFor(const Toolchain& tools, const job::Job& job);
  void addToJavac(const Toolchain& tools, job::Job& compile);
  void addToJava(const Toolchain& tools, job::Job& start, const JavaFramework& framework);

  job::Runner& runner_;
  FastBuild& fast_;
  Memo<job::Blobs> files_;
};

}  // namespace judge::build
