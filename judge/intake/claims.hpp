#pragma once

#include <optional>

#include "intake/handed_files.hpp"
#include "intake/problem_index.hpp"

namespace judge::intake {

/// Files that are built together. The one that starts the program comes first.
using Parts = std::vector<const HandedFile*>;

/// A program's claim to be the answer to a problem. What cannot be read has a claim too, as it may hide one.
struct Claim {
  Parts parts;
  std::set<std::string> problems;         ///< More than one if that is in doubt.
  Fit fit = Fit::None;                    ///< None if nothing names the problem, but it can be no other.
  std::optional<Folder> root;             ///< Of a project, whose `parts` are its code and its build files.
  std::vector<Folder> staleFolders;       ///< Those in a project that an earlier build filled.
  std::set<const HandedFile*> strangers;  ///< Files that lie in a project, and are no part of it.

  const HandedFile& start() const { return *parts.front(); }
  bool isUnread() const { return !start().fault.empty(); }
};

/// `files` are those of one attempt. A claim with no problems fits none. Programs in fallback languages are
/// found apart from the others.
std::vector<Claim> claimsAmong(const std::vector<HandedFile>& files, const ProblemIndex& problems,
                               bool ofFallbacks);

/// The claim that counts for one problem, or why none can be said to.
struct Choice {
  const Claim* winner = nullptr;
  std::string doubt;
  Parts rivals;  ///< The files of all the programs that the doubt is between, if it is of that kind.
};

/// Neither a winner nor a doubt if nothing claims the problem.
Choice choose(const std::vector<Claim>& claims, const std::string& problem, const ProblemIndex& problems);

}  // namespace judge::intake
