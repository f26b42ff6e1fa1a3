#pragma once

#include "intake/programs.hpp"

namespace judge::intake {

/// A program's claim to be the answer to a problem. What cannot be read has a claim too, as it may hide one.
struct Claim {
  Program program;
  std::set<std::string> problems;  ///< More than one if that is in doubt.
  Fit fit = Fit::None;             ///< None if nothing names the problem, but it can be no other.

  const NamedFile& start() const { return *program.front(); }
  bool isUnread() const { return !start().fault.empty(); }
};

/// `files` are those of one attempt. A claim with no problems fits none.
std::vector<Claim> claimsAmong(const std::vector<NamedFile>& files, const ProblemIndex& problems);

/// The claim that counts for one problem, or why none can be said to.
struct Choice {
  const Claim* winner = nullptr;
  std::string doubt;
};

/// Neither a winner nor a doubt if nothing claims the problem.
Choice choose(const std::vector<Claim>& claims, const std::string& problem, const ProblemIndex& problems);

}  // namespace judge::intake
