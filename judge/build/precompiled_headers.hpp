#pragma once

#include "base/memo.hpp"
#include "build/header_sets.hpp"
#include "build/toolchain.hpp"

namespace judge::build {

/// The precompiled headers in the cache. Thread-safe.
class PrecompiledHeaders {
 public:
  explicit PrecompiledHeaders(job::Runner& runner) : runner_(runner) {}

  /// The headers of a program that could come precompiled; none unless it is one C++ file for GCC.
  static HeaderSet usableBy(const Toolchain& toolchain, const SourceFiles& files);

  std::vector<HeaderSet> built(const Toolchain& toolchain);
  void build(const Toolchain& toolchain, const HeaderSet& headers);

  /// Makes a compile job start from the best set that is ready. Returns whether there was one.
  bool speedUp(job::Job& job, const Toolchain& toolchain, const HeaderSet& included);

 private:
  job::Runner& runner_;
  std::mutex listMutex_;
  Memo<job::Blobs> loaded_;
};

}  // namespace judge::build
