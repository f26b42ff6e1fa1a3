#pragma once

#include "build/fast_build.hpp"
#include "build/program.hpp"
#include "build/warm_starts.hpp"

// build/ turns sources into a Program, and knows nothing of problems or students. The table of Languages says
// which commands do that, a Family adds what commands cannot say, and a Toolchain is a language as this
// machine has it. grading/ calls the Builder, which tries the shortcuts of FastBuild before the plain
// command, and has WarmStarts say how a job can do without starting its runtime.

namespace judge::build {

/// Turns sources into programs. Thread-safe.
class Builder {
 public:
  explicit Builder(job::Runner& runner) : runner_(runner), fast_(runner), warm_(runner, fast_) {}

  /// Sources that do not compile are a value. A missing or broken compiler throws JudgeError.
  Program build(const BuildRequest& request);

  const Toolchain& toolchain(const Language& language);

  /// Throws JudgeError unless the language's own small program builds and runs under `limits`.
  void requireWorking(const Language& language, const sandbox::Limits& limits);

  /// For `judge doctor`: what runs in a host, as tried on the language's own small program. Empty if nothing
  /// can.
  std::string describeWarmStart(const Language& language);

  /// What a build could gain from: nothing if it is cached.
  FastBuild::PchCandidates pchCandidatesOf(const BuildRequest& request);
  sandbox::Isolation isolation() const { return runner_.isolation(); }
  FastBuild& fast() { return fast_; }
  WarmStarts& warm() { return warm_; }

 private:
  Program buildByScript(const BuildRequest& request);
  Program buildProject(const BuildRequest& request);
  static Program takeAsIs(const BuildRequest& request);
  job::Outcome compile(const Toolchain& tools, const BuildRequest& request);
  void requireWorkingCompiler(const Toolchain& tools);

  job::Runner& runner_;
  FastBuild fast_;
  WarmStarts warm_;
  Memo<Toolchain> toolchains_;
  Memo<bool> proven_;
};

/// The language's own small program.
BuildRequest probeRequestOf(const Language& language);

/// Throws JudgeError if the language must be told where the program starts, and that is not clear.
void requireOneStart(const BuildRequest& request);

}  // namespace judge::build
