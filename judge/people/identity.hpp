#pragma once

#include "model/attempt.hpp"
#include "people/roster.hpp"

namespace judge::people {

/// The people of a course once its roster has been edited: all who were `known`, then those who are new.
///
/// A row is the person whose ids and name it mostly has. Where it could be two people, or as well a
/// correction as a newcomer, nothing is guessed: the OperatorError names each such row, and its `was` settles
/// it.
std::vector<Person> followRoster(std::vector<Person> known, const Roster& roster);

}  // namespace judge::people
