#pragma once

#include "base/words.hpp"
#include "build/proof.hpp"

namespace judge::build {

/// Quicker starts for programs that cannot tell: Python without `site`, and Java on a runtime that holds only
/// its base. Each is first proved on the very interpreter, by running a probe both ways. Thread-safe.
class ShortStart {
 public:
  explicit ShortStart(job::Runner& runner) : runner_(runner), ready_(runner) {}

  /// `start` holds what was built from `sources`.
  void shorten(const Toolchain& tools, const SourceFiles& sources, job::Job& start);

  bool hasTriedJavaRuntime(const Toolchain& tools) const;
  /// Takes some seconds. Tests that start before it has ended take the plain runtime.
  void makeJavaRuntime(const Toolchain& tools);

  /// For `judge doctor`. Empty if there is nothing to say.
  std::string describe(const Toolchain& tools);

 private:
  /// The modules that Python's usual start loads. Nothing if the shorter start differs in more than those.
  const std::optional<WordSet>& probeSiteModules(const Toolchain& tools);
  job::Blobs buildJavaRuntime(const Toolchain& tools);

  job::Runner& runner_;
  ReadyFiles ready_;
  Memo<std::optional<WordSet>> siteModules_;
};

}  // namespace judge::build
