#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "base/temp_folder.hpp"
#include "base/units.hpp"

namespace judge::git {

/// One run of the teacher's own `git`, in a repository of our making. It never asks a question.
struct Command {
  fs::path repository;
  std::vector<std::string> arguments;
  std::string input;
  bool isTeachers = false;  ///< Whether it has their settings and credentials, as only a fetch needs.
  std::int64_t mostFileBytes = 16 * kMiB;  ///< For its output too.
  std::chrono::seconds mostTime{120};
  /// Called a few times a second. What it throws ends the run.
  std::function<void()> watch;
};

struct Finished {
  bool isDone = false;
  bool wroteTooMuch = false;
  std::string errors;  ///< The start of them.
  std::unique_ptr<TempFolder> folder = std::make_unique<TempFolder>();

  fs::path outputFile() const { return folder->path() / "output"; }
  /// The output, or else a JudgeError with the cause.
  std::string output() const;
  /// What `errors` say, on one line.
  std::string cause() const;
};

/// A `git` that is missing, or does not end in time, is a JudgeError.
Finished run(const Command& command);

/// Makes an empty bare repository. `extensions` are lines of its settings.
void makeRepository(const fs::path& folder, const std::string& extensions = "");

}  // namespace judge::git
