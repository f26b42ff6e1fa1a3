#pragma once

#include "base/memo.hpp"
#include "build/fast_build.hpp"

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
  void addToPythonDriver(const Toolchain& tools, job::Job& start);

  /// What hosts need, from the cache or else from `make`. It is read only once.
  const job::Blobs& filesOnce(const job::Job& name, const std::function<job::Outcome()>& make);

  /// data/unit/python/judge_start.py has it too.
  static constexpr const char* kCheckpoint = "/judge-checkpoint";

 private:
  /// Runs `command` with the hosts' classes among its files. Nothing if this JDK cannot build them.
  std::optional<job::Job> javaHostFor(const Toolchain& tools, const job::Job& job,
                                      std::vector<std::string> command);
  /// Python orders a set of objects by their addresses, and loading the host's library may move those. This
  /// many bytes more move them to the same order again.
  std::int64_t paddingFor(const Toolchain& tools);
  void addToJavac(const Toolchain& tools, job::Job& compile);
  void addToJava(const Toolchain& tools, job::Job& start, const JavaFramework& framework);

  job::Runner& runner_;
  FastBuild& fast_;
  Memo<job::Blobs> files_;
  Memo<std::int64_t> paddings_;
};

}  // namespace judge::build
