#pragma once

#include "course/assignment.hpp"
#include "git/address.hpp"

namespace judge::session {

/// A student or a team, and where their repository is.
struct RepositoryOwner {
  Student student;
  git::Address address;
  std::string doubt;  ///< Why there is no address.
};

/// Everybody on the roster, under the assignment's `git` and `teams`. A mistake that concerns the whole class
/// is an OperatorError.
std::vector<RepositoryOwner> repositoryOwners(const course::Assignment& assignment, const fs::path& roster,
                                              const std::string& encoding);

}  // namespace judge::session
