#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "job/blob.hpp"
#include "sandbox/limits.hpp"

namespace judge::job {

/// Where every job finds its read-only files and its scratch folder. The scratch folder is its working
/// folder.
inline const std::string kFilesFolder = "/box/in";
inline const std::string kScratchFolder = "/box/work";

/// Files by relative path.
using Blobs = std::map<std::string, Blob>;

/// Whether no file lies at `path`, below it, or in the place of one of its folders.
bool isFree(const Blobs& files, const std::string& path);

/// Puts a file in the place of whatever is in its way.
void putFile(Blobs& files, const std::string& path, const Blob& content);

enum class JobKind {
  Build,
  Tool,       ///< A checker, validator, generator or other program of a package.
  Submission  ///< Under the tightest rules.
};

struct WarmStart;

/// One command to run. It knows no problem or student, so equal work has an equal key.
struct Job {
  JobKind kind = JobKind::Tool;
  std::vector<std::string> command;  ///< Starts with an absolute path.
  std::map<std::string, std::string> environment;
  Blobs files;    ///< In kFilesFolder.
  Blobs scratch;  ///< In kScratchFolder at the start. A name that ends in a slash is an empty folder.
  Blob input;
  std::string outputFile;  ///< If set, the outcome's output is this file of kScratchFolder, and not stdout.
  sandbox::Limits limits;
  bool keepScratch = false;           ///< Whether the outcome holds the files left there.
  bool mayFork = false;               ///< Builds and tools always may.
  std::vector<std::string> readable;  ///< Paths on this machine, beyond the system's toolchain.
  std::string toolchain;              ///< Identifies the installed programs that it depends on.
  bool confirmsFailure = true;        ///< Whether a build that fails is made once more. Not in the key.
  /// Whether it is one of several that differ only in their input. If not, it gets a host that has not yet
  /// run its program. Not in the key.
  bool hasSiblings = true;
  bool isSecret = false;  ///< Jobs that differ in it share no host that has run either. Not in the key.
  /// Says how a runtime that has started already can run the job, if one can.
  std::function<std::optional<WarmStart>(const Job&)> warmStart;
  bool isRoomy = false;  ///< Whether it may keep more files than a student's program.
  std::string keptPath;  ///< If set, `keepScratch` keeps only this file or folder.
  /// If set, the job runs on a terminal, where each of these is typed when it reads. That is all its input,
  /// and the outcome's output is all that it printed.
  std::optional<std::vector<std::string>> typed;
  /// If set, the job is a course's grader, and what it gives to `as-student` runs like this job.
  std::shared_ptr<const Job> asStudent;
};

/// How to run a job without starting its runtime again. A host, which is a runtime that has started, runs it
/// in the sandbox. The outcome counts only if a fresh process would surely have given the same.
struct WarmStart {
  enum class Way {
    /// The host stops before it has seen any of the job, and forks. So it serves any student.
    Fork,
    /// Its child stops again once it has loaded the job's files, and forks for each input.
    ForkLoaded,
    /// The host holds the job's files, and runs them in its own process for each input.
    OwnProcess,
    /// The same for a compiler, which runs none of what it is given. So it serves any student.
    SharedProcess
  };

  Way way;
  Job host;                            ///< Runs until the host is ready.
  std::vector<std::string> arguments;  ///< For a host that does not fork.

  bool forks() const { return way == Way::Fork || way == Way::ForkLoaded; }
};

/// How a job ended, what it used and what it wrote. It holds no verdict.
struct Outcome : sandbox::Usage {
  Blob output;
  std::string errorOutput;  ///< Its start and its end.
  Blobs files;              ///< Its regular files, also under the names of links to them.
  bool cached = false;      ///< Whether an earlier judge ran it.
  std::vector<sandbox::TerminalRead> reads;

  bool succeeded() const { return exitedWith(0); }
  /// The start of a file that it left, or nothing.
  std::string fileText(const std::string& name, std::size_t maxBytes) const {
    const auto found = files.find(name);
    return found == files.end() ? "" : found->second.text(maxBytes);
  }
};

/// A run of a program against a validator, each reading what the other writes.
struct Dialogue {
  Outcome program;
  Outcome validator;
  /// Whether the validator ended without having seen the end of the program's output.
  bool validatorFirst = false;
};

/// Covers everything in the job that can change its outcome.
std::string keyOf(const Job& job);

}  // namespace judge::job
