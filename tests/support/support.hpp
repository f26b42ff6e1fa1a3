#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/temp_folder.hpp"

namespace judge {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// The checkout, the build folder, and the `judge` program in it.
fs::path sourceFolder();
fs::path buildFolder();
fs::path judgeProgram();

/// Writes files, given by relative path, under `root`.
void writeTree(const fs::path& root, const std::map<std::string, std::string>& files);

/// The message of the OperatorError that `action` throws, or "no error".
std::string operatorErrorOf(const std::function<void()>& action);

struct CommandResult {
  int exitCode = -1;  ///< 128 and the signal, if one ended it.
  std::string out;
  std::string err;
};

struct CommandOptions {
  fs::path folder;
  std::string input;
  std::map<std::string, std::string> environment;  ///< Added to ours, which has no GITHUB_ variables.
};

/// A running program, found on PATH. It is killed if nobody waits for it. If it is the judge, a sanitizer's
/// report on its stderr fails the test, however it ends.
class Command {
 public:
  explicit Command(const std::vector<std::string>& args, const CommandOptions& options = {});
  ~Command();

  int pid() const { return pid_; }
  CommandResult wait();
  /// What it has written so far.
  CommandResult printed() const {
    return {-1, readFile(streams_.path() / "out"), readFile(streams_.path() / "err")};
  }

 private:
  TempFolder streams_;
  int pid_ = -1;
  bool isJudge_;
};

inline CommandResult runCommand(const std::vector<std::string>& args, const CommandOptions& options = {}) {
  return Command(args, options).wait();
}

bool isInstalled(const std::string& program);

/// A temporary folder to use the real `judge` program in.
class Course {
 public:
  /// All tests of a run share one cache, in which any of them may replace an entry. A test takes its own if
  /// it needs a job to be run, or two runs to show the same times. own.
  enum class Cache { Shared, Own };

  Course() = default;
  explicit Course(Cache cache) {
    if (cache == Cache::Own) ownCache_.emplace();
  }

  const fs::path& path() const { return folder_.path(); }
  fs::path operator/(const fs::path& relative) const { return path() / relative; }
  void write(const std::map<std::string, std::string>& files) const { writeTree(path(), files); }
  std::string read(const fs::path& relative) const { return readFile(path() / relative); }

  /// Adds problems/NAME, a bare folder with three tests that ask for the sum of two numbers.
  void addSumProblem(const std::string& name = "sum") const;

  CommandOptions options() const;
  CommandResult judge(std::vector<std::string> args, const std::string& input = "") const;

 private:
  TempFolder folder_;
  std::optional<TempFolder> ownCache_;
};

/// A C program that reads `a` and `b` and prints `expression`.
std::string sumProgram(const std::string& expression = "a + b");

}  // namespace judge
