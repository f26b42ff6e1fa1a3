#pragma once

#include <map>
#include <set>

#include "model/student.hpp"
#include "people/list.hpp"

// people/ is the one answer to "which student is this?". `list` reads a sheet of people, and `match` places
// the students of a class in it. The roster, the gradebook and a term's totals call that; the marks file and
// the assignment file, which name one student at a time, ask a `Directory`. A server keeps its people through
// the edits of a roster with `followRoster`.

namespace judge::people {

/// Places in `List::people`.
using Places = std::set<std::size_t>;

/// Where one student stands in a list.
struct Match {
  enum class Doubt { NotListed, ListedTwice, Namesake, OtherId };

  Places places;  ///< A team has one for each member. Empty unless it is sure.
  bool isTeam = false;
  Doubt doubt = Doubt::NotListed;  ///< Why there is no place.
  Places possible;                 ///< Who the student may then be.
  bool hasOthersId = false;        ///< Whether the student typed an id that the list gives to somebody else.
};

struct Matches {
  std::vector<Match> students;
  bool sharesIds = false;  ///< Whether the students' ids are of a kind that the list has.
  /// Whether Canvas seems to have named groups, each with the id of one member, that the list does not have.
  bool hidesGroups = false;
};

/// Finds teams by their names, and people by an id, or else by a name that nobody else has. Two students get
/// one place only if the ids of both lead there.
Matches match(const std::vector<Student>& students, const List& list);

/// Gives the student what a sure match tells: a person's other ids, or a team's members.
void learn(Student& student, const Match& found, const List& list);

/// Finds the student that a teacher means by one word: a key, else an id, login or address, else a name.
class Directory {
 public:
  explicit Directory(const std::vector<Student>& students);

  /// Places in `students`.
  Places candidates(const std::string& who) const;
  /// Anything but one candidate is an OperatorError that starts with `where`.
  std::size_t find(const std::string& who, const std::string& where) const;

 private:
  std::vector<std::string> keys_;
  std::map<std::string, Places> byKey_;
  std::map<std::string, Places> byId_;
  std::map<std::string, Places> byName_;
};

/// Without letter case, and without the leading zeros that a spreadsheet drops.
std::string comparableId(const std::string& id);

}  // namespace judge::people
