#pragma once

#include "model/student.hpp"
#include "people/list.hpp"

// Settles who is in a class.

namespace judge::people {

struct Roster {
  std::string file;  ///< Its name, for messages.
  List list;
};

/// A sheet with no heading that we know, or with ids that cannot be right, is an OperatorError.
Roster readRoster(const fs::path& file, const std::string& encoding);

/// The sheet that a roster is read from, with its headings first.
Sheet readRosterTable(const fs::path& file, const std::string& encoding);

/// The id that results show, or empty.
std::string firstIdOf(const Listed& person);

struct Enrolled {
  Student student;
  std::string stranger;  ///< Why the roster does not vouch for this student, or empty.
  std::string doubt;     ///< Why every mark of this student must wait, or empty.
  std::string handedIn;  ///< When, if the roster is a site's sheet that says so.
};

/// The students in their order, with the roster's names and identities, then those who handed in nothing. Two
/// may now have one identity.
std::vector<Enrolled> enrol(const std::vector<Student>& students, const Roster& roster);

/// For students whose folders were named by hand. A number under names that agree gives them one identity.
/// Otherwise it is a date, or mistyped, and no id.
void joinByNumber(const std::vector<Student*>& students);

/// Makes the keys safe as file names. Namesakes are told apart by their ids, or else counted.
void makeKeysUnique(const std::vector<Student*>& students);

}  // namespace judge::people
