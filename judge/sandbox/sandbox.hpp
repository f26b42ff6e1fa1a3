#pragma once

#include <optional>

#include "base/temp_folder.hpp"
#include "sandbox/channel.hpp"
#include "sandbox/process.hpp"
#include "sandbox/protocol.hpp"

// This folder runs one process tree under limits and isolation, and measures it. It knows no problem,
// language or student. Each worker of job/ keeps a Sandbox, which talks to its supervisor
// (sandbox/supervisor/) in the messages of protocol.hpp. A session chooses the isolation once, with
// isolation.hpp.

namespace judge::sandbox {

/// What is fixed for a sandbox's whole life.
struct SandboxKind {
  bool isTool = false;  ///< For compilers and a package's programs, not submissions.
  bool mayFork = false;
  std::vector<std::string> readable;  ///< Beyond the system's toolchain.
  bool keepsHosts = false;  ///< Whether processes may stay between runs, as host_calls.hpp describes.
  bool isGrader = false;    ///< For a course's own grader, as grader_calls.hpp describes.
  bool isRoomy = false;

  std::int64_t scratchBytes() const { return (isTool || isRoomy ? 4 : 1) * kScratchBytes; }
  int scratchEntries() const { return (isRoomy ? 16 : 1) * kMaxScratchEntries; }
  bool operator==(const SandboxKind&) const = default;
};

/// The shared library that makes a runtime a host.
std::string_view hostLibrary();
/// The program `as-student`.
std::string_view asStudentProgram();
/// The shared library that a teacher's script needs under Landlock, for the folders of real_paths.hpp.
std::string_view realPathsLibrary();

/// One supervisor and its folders, set up once and used for one run after another.
class Sandbox {
 public:
  /// Throws JudgeError if this machine refuses any step. The temporary folder is always hidden.
  Sandbox(Isolation isolation, const SandboxKind& kind, std::vector<fs::path> hidden);

  /// Whether this machine lets the supervisor answer a program's system calls.
  bool answersCalls() const { return answersCalls_; }

  /// The program's read-only files and its scratch folder, as the judge reaches them.
  fs::path filesFolder() const { return box_.path() / "in"; }
  const fs::path& scratchFolder() const { return scratch_; }
  /// What the program sees as /tmp.
  fs::path temporaryFolderOfRun() const;
  /// The scratch folder as the program names it.
  fs::path scratchFolderInside() const { return boxInside_ + "/work"; }
  /// Holds the output when the Report says so.
  fs::path outputFile() const { return box_.path() / "stdout"; }

  /// Paths in the request start with kBoxFolder under every isolation.
  void start(Request request, const std::vector<int>& streams);
  void cancel();
  /// Readable once the run has ended.
  int endEvent() const { return channel_.fd(); }
  Report finish();

  /// Leaves nothing of the last run in the scratch folder or in its /tmp.
  void clearScratch();

 private:
  void clear(int folderFd) const;

  Isolation isolation_;
  SandboxKind kind_;
  TempFolder box_;
  std::string boxInside_;
  std::optional<Process> supervisor_;
  Channel channel_{UniqueFd()};  // Closed first, which ends the supervisor.
  UniqueFd scratchFd_;
  UniqueFd temporaryFd_;
  fs::path scratch_;
  bool answersCalls_ = false;
};

}  // namespace judge::sandbox
