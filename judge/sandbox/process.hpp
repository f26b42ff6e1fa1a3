#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace judge::sandbox {

/// A process outside any sandbox: a supervisor, or one of the operator's tools. The destructor waits for it.
class Process {
 public:
  /// `streams` become its stdin, stdout and stderr.
  Process(const fs::path& program, const std::vector<std::string>& arguments,
          const std::array<int, 3>& streams);
  ~Process();

  /// Its exit code, or 128 and the signal that ended it.
  int wait();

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
