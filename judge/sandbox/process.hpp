#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace judge::sandbox {

/// For a tool that works on what students wrote. It gets no terminal to ask on, and ends with its starter.
struct Restraints {
  std::vector<std::string> environment;  ///< The whole of it, as NAME=VALUE.
  std::int64_t memoryBytes = 0;
  std::int64_t fileBytes = 0;
  std::int64_t cpuSeconds = 0;
};

/// A process outside any sandbox: a supervisor, or one of the operator's tools. The destructor waits for it.
class Process {
 public:
  /// `streams` become its stdin, stdout and stderr.
  Process(const fs::path& program, const std::vector<std::string>& arguments,
          const std::array<int, 3>& streams, std::optional<Restraints> restraints = std::nullopt);
  ~Process();

  /// Its exit code, or 128 and the signal that ended it.
  int wait();
  /// These two are for before wait(), and only one with restraints can be killed, with all that it started.
  bool endsWithin(std::chrono::milliseconds time) const;
  void kill() const;

 private:
  struct Child;
  std::unique_ptr<Child> child_;
};

/// Every executable of this name on PATH, in order; the file itself if the name has a slash.
std::vector<fs::path> findExecutables(const std::string& name);

struct ToolResult {
  int exitCode = 0;
  std::string output;
  std::string errors;
};

/// Runs one of the operator's tools, such as sbatch, to its end. A missing one is an OperatorError.
ToolResult runOutsideTool(const std::string& name, const std::vector<std::string>& arguments);

}  // namespace judge::sandbox
