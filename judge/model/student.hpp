#pragma once

#include <string>
#include <vector>

namespace judge::inline model {

/// Whoever gets one mark: a person or a team.
struct Student {
  /// A number that a course site counted out may be somebody else's in any other list.
  enum class IdKind { Own, Canvas, Moodle };

  std::string key;   ///< The label in results: unique whatever the letter case, and safe as a file name.
  std::string name;  ///< As the course site or the roster gives it.
  std::string id;    ///< The course site's or the roster's, or empty.
  /// Unique in the class, such as "canvas/4021". Unlike `key`, it outlasts a new name or a new namesake.
  std::string identity;
  IdKind idKind = IdKind::Own;
  std::vector<std::string> otherIds;  ///< Numbers, logins and addresses from the roster.
  std::vector<Student> members;       ///< Of a team, where a list names them.

  bool isTeam() const { return !members.empty(); }
  bool operator==(const Student&) const = default;
};

}  // namespace judge::inline model
