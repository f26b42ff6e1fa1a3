#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>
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

/// A running program, found on PATH. It is killed if nobody waits for it.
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
};

inline CommandResult runCommand(const std::vector<std::string>& args, const CommandOptions& options = {}) {
  return Command(args, options).wait();
}

bool isInstalled(const std::string& program);

/// A temporary folder to use the real `judge` program in, with a cache of its own.
class Course {
 public:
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
  TempFolder cache_;
};

/// A C program that reads `a` and `b` and prints `expression`.
std::string sumProgram(const std::string& expression = "a + b");

}  // namespace judge
