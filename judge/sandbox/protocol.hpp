#pragma once

#include <string>
#include <vector>

#include "sandbox/limits.hpp"

// What the judge and a supervisor say to each other: Setup and Ready once, then Request and Report for each
// run.

namespace judge::sandbox {

/// Where a program finds its files and its scratch folder under `namespaces`.
constexpr const char* kBoxFolder = "/box";

/// Output up to this size travels in the Report. Longer output is in the box's file `stdout`.
constexpr std::int64_t kInlineBytes = 64 * kKiB;

/// A system call filter holds this number where the program's own process id belongs.
constexpr std::uint32_t kOwnPidPlaceholder = 0x7ffffff1;

/// It holds these results, errors that no call gives, for the calls that the supervisor answers. They differ
/// in what happens on a machine where it cannot.
constexpr std::uint32_t kAskOrAllow = 0x00050ffe;
constexpr std::uint32_t kAskOrRefuse = 0x00050ffd;
constexpr std::uint32_t kAskOrIgnore = 0x00050ffc;

struct PathAlias {
  std::string path;
  std::string target;

  template <class Self, class Io>
  static void members(Self& self, Io& io) {
    io(self.path, self.target);
  }
};

struct Setup {
  Isolation isolation = Isolation::None;
  std::string box;                    ///< Holds the folders `in`, `work`, `tmp` and `root`.
  std::vector<std::string> readable;  ///< Canonical paths.
  std::vector<std::string> masked;    ///< Canonical paths under those, to cover up.
  std::vector<PathAlias> aliases;     ///< Other names of readable paths.
  std::int64_t scratchBytes = 0;
  int scratchEntries = kMaxScratchEntries;
  std::string scratchAlias;  ///< Another path of the scratch folder, or empty.
  int landlockAbi = 0;
  std::string syscallFilter;  ///< A BPF program, or empty.
  bool mayFork = false;
  bool ownsNetwork = false;    ///< Whether each run gets a loopback network and IPC objects of its own.
  bool keepsHosts = false;     ///< Whether processes may stay between runs, as host_calls.hpp describes.
  bool asksSupervisor = true;  ///< The supervisor clears it if it could not answer.

  template <class Self, class Io>
  static void members(Self& self, Io& io) {
    io(self.isolation, self.box, self.readable, self.masked, self.aliases, self.scratchBytes,
       self.scratchEntries, self.scratchAlias, self.landlockAbi, self.syscallFilter, self.mayFork,
       self.ownsNetwork, self.keepsHosts);
  }
};

/// Comes with descriptors of the scratch folder and of what the program sees as /tmp.
struct Ready {
  std::string error;
  bool answersCalls = false;

  template <class Self, class Io>
  static void members(Self& self, Io& io) {
    io(self.error, self.answersCalls);
  }
};

/// Comes with a descriptor for stdin unless `inputFile` is set, and then maybe those for stdout and stderr.
/// The door of grader_calls.hpp comes last.
struct Request {
  enum Purpose { Run, Cancel, EndHosts };

  Purpose purpose = Run;
  std::vector<std::string> command;  ///< Only the arguments, if a host starts the run.
  std::vector<std::string> environment;
  std::string inputFile;
  Limits limits;
  std::int64_t stackBytes = 0;
  bool hugePages = false;
  int spareTasks = 0;     ///< That other runs may have held meanwhile.
  int hosts = 0;          ///< How many stay. If there is any, the last starts the run.
  bool mayStay = false;   ///< Whether the run's process may become a host.
  bool isShared = false;  ///< Whether it will have run no code of a student's by then.
  bool hasDoor = false;
  bool onTerminal = false;         ///< Then a terminal is all of its streams.
  std::vector<std::string> typed;  ///< There, each when it reads.

  template <class Self, class Io>
  static void members(Self& self, Io& io) {
    io(self.purpose, self.command, self.environment, self.inputFile, self.limits, self.stackBytes,
       self.hugePages, self.spareTasks, self.hosts, self.mayStay, self.isShared, self.hasDoor,
       self.onTerminal, self.typed);
  }
};

struct Report {
  std::string error;  ///< Our failure, which says nothing about the program.
  Usage usage;
  std::string output;
  bool outputInFile = false;
  std::string errorOutput;  ///< Its start and its end.
  int refusedCall = -1;     ///< Its number, from which the judge makes `usage.refusal`.
  /// Whether the run ended by offering to be a host. Then `usage` has the CPU time
  /// and the memory of the process's whole life.
  bool offered = false;
  bool lostHost = false;  ///< Whether nothing ran, because the host was gone.
  int hosts = 0;          ///< How many there are now.
  std::vector<TerminalRead> reads;

  template <class Self, class Io>
  static void members(Self& self, Io& io) {
    io(self.error, self.usage, self.output, self.outputInFile, self.errorOutput, self.refusedCall,
       self.offered, self.lostHost, self.hosts, self.reads);
  }
};

}  // namespace judge::sandbox
