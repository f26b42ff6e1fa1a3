#pragma once

// What the faster ways to build and to start a program share, to prove themselves and to be kept.

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/memo.hpp"
#include "build/toolchain.hpp"

namespace judge::build {

inline SourceFile probeFile(const std::string& name) {
  return {name, std::string(dataFile("fast_build/" + name))};
}

inline bool isPython(const Toolchain& tools) {
  return tools.language->family == &kPythonFamily;
}

inline bool isJavac(const Toolchain& tools) {
  return tools.language->family == &kJavaFamily && tools.version.find("javac ") != std::string::npos;
}

/// Never run: its key names in the cache something that several jobs make.
inline job::Job nameInCache(const Toolchain& tools, const std::string& name) {
  return tools.job(tools.compileCommand({name}));
}

/// Nobody reads its failure, so that need not be confirmed.
inline job::Job tentative(job::Job job) {
  job.keepScratch = true;
  job.confirmsFailure = false;
  return job;
}

/// The files that were made under such names. Each is read from the cache once.
class ReadyFiles {
 public:
  explicit ReadyFiles(job::Runner& runner) : runner_(runner) {}

  void add(const job::Job& name, const job::Blobs& files) {
    loaded_.get(job::keyOf(name), [&] { return files; });
  }

  /// None if they have not been made yet, or could not be.
  job::Blobs of(const job::Job& name) {
    if (!runner_.isCached(name)) return {};
    try {
      return loaded_.get(job::keyOf(name), [&] {
        const auto gone = []() -> job::Outcome { throw JudgeError("it has left the cache"); };
        return runner_.runBy(name, gone).files;
      });
    } catch (const std::exception&) {
      return {};
    }
  }

 private:
  job::Runner& runner_;
  Memo<job::Blobs> loaded_;
};

}  // namespace judge::build
