#pragma once

#include "course/marks_file.hpp"

namespace judge::course {

/// What the teacher has said about one student.
struct StudentOverrides {
  struct Entry {
    std::optional<double> points;
    std::string comment;
    std::optional<std::int64_t> lastAttempt;  ///< The newest that the points can be for, if that is known.
    std::string author;                       ///< Of a decision. Empty for the marks file.
    std::vector<Remark> remarks;
  };

  std::vector<Entry> entries;  ///< One for each of the assignment's items.
  std::optional<Moment> due;   ///< An extension.
  std::optional<Moment> handedIn;
  bool isExcused = false;
  std::optional<Moment> siteDue;  ///< Their own on the course site, in the place of the class's.
};

/// By a team's name, the keys of those in it, where each of them has a mark of their own.
using Teams = std::map<std::string, std::vector<std::string>>;

/// What a fitted assignment and the rows of its marks file say, by the key of each of `students`. Whatever
/// cannot be placed is an OperatorError that names its line.
std::map<std::string, StudentOverrides> overridesOf(const Assignment& assignment,
                                                    const std::vector<MarksRow>& rows,
                                                    const std::vector<Student>& students,
                                                    const Teams& teams = {}, Scope scope = Scope::Whole);

}  // namespace judge::course
