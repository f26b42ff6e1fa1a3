#pragma once

#include <optional>

#include "build/header_sets.hpp"
#include "build/program.hpp"
#include "build/proof.hpp"

namespace judge::build {

/// Quicker ways to the same program: precompiled headers for C++, a shorter link, and a class-data archive
/// for javac. Each is first proved on the very compiler, by building a probe both ways. Thread-safe.
class FastBuild {
 public:
  /// What one build could gain from.
  struct PchCandidates {
    const Toolchain* tools = nullptr;
    std::vector<HeaderSet> headers;  ///< Of each C++ source.

    int cost() const;
  };

  explicit FastBuild(job::Runner& runner) : runner_(runner), ready_(runner) {}

  PchCandidates pchCandidatesOf(const Toolchain& tools, const BuildRequest& request) const;

  /// The work that pays for these builds, slowest first. It can run beside them: a build takes what is ready.
  std::vector<std::function<void()>> preparationsFor(const std::vector<PchCandidates>& builds, int workers);
  /// The same for builds like these that are yet to come, however few. It is what a server or `judge run`
  /// needs.
  std::vector<std::function<void()>> preparationsAhead(const std::vector<PchCandidates>& builds);
  void precompile(const Toolchain& tools, const HeaderSet& headers);
  void proveShortLink(const Toolchain& tools);
  void archiveJavac(const Toolchain& tools);
  /// For javac's `-J-XX:SharedArchiveFile`. Nothing unless it is ready.
  std::optional<job::Blob> javacArchive(const Toolchain& tools);

  /// Nothing if no faster way is ready. Any outcome but a success is for the plain compiler to decide.
  std::optional<job::Outcome> compile(const Toolchain& tools, const BuildRequest& request);

  /// Runs `plain`, which compiles one file of tests, through the cache. It starts from the framework's
  /// precompiled header if that is ready, and else the next preparations make it. `flags` find the framework.
  job::Outcome compileTests(const Toolchain& tools, const job::Job& plain, const LeadingIncludes& framework,
                            std::vector<std::string> flags);

  /// For `judge doctor`: the faster ways that this toolchain has proved, or why it has none.
  std::string describe(const Toolchain& tools);

 private:
  enum class Templates { Instantiated, Pending };
  using Precompiled = std::function<std::optional<job::Blob>(const HeaderSet&)>;
  struct FrameworkHeader {
    const Toolchain* tools;
    job::Job name;
    std::vector<std::string> flags;
  };

  std::vector<std::function<void()>> nativePreparations(const std::vector<PchCandidates>& builds,
                                                        int leastUsesOfHeader, int leastLinks);
  job::Outcome makeHeader(const Toolchain& tools, const std::vector<std::string>& flags, Templates templates);
  bool keepHeader(const Toolchain& tools, const job::Job& name, const std::vector<std::string>& flags);
  std::optional<job::Outcome> compileUnits(const Toolchain& tools, const BuildRequest& request,
                                           const Precompiled& precompiled);
  bool prove(const Toolchain& tools, Templates templates);
  std::optional<Templates> proveTemplates(const Toolchain& tools);
  std::vector<HeaderSet> readySets(const Toolchain& tools);
  std::optional<job::Blob> readyFile(const job::Job& name);
  bool hasShortLink(const Toolchain& tools);

  job::Runner& runner_;
  std::mutex listMutex_;
  ReadyFiles ready_;
  std::mutex frameworksMutex_;
  std::map<std::string, FrameworkHeader> frameworks_;  ///< Those that tests have asked for, by key.
};

}  // namespace judge::build
