#pragma once

#include "intake/authors.hpp"

namespace judge::intake {

struct RosterRow {
  std::string name;
  std::vector<std::string> ids;  ///< One for each column of numbers, logins or addresses, the best first.
  int line = 0;
};

struct Roster {
  std::string file;  ///< Its name, for messages.
  std::vector<RosterRow> rows;
};

/// A sheet with no heading that we know, or with ids that cannot be right, is an OperatorError.
Roster readRoster(const fs::path& file, const std::string& encoding);

/// Gives the authors their names from the roster, and adds those who handed in nothing. Authors that it lacks
/// stay, and their identities are returned with the cause.
std::map<std::string, std::string> applyRoster(const Roster& roster, std::vector<Author>& authors);

}  // namespace judge::intake
