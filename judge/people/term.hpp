#pragma once

#include <map>
#include <set>

#include "model/student.hpp"
#include "people/list.hpp"

namespace judge::people {

/// One person, through several assignments.
struct Attendee {
  Student student;
  std::map<std::size_t, std::size_t>
      places;              ///< By class: the student or team there that this person is, or is in.
  bool isInDoubt = false;  ///< Whether another attendee may be the same person.
};

/// Moodle counts its participants anew for each assignment, so their numbers say nothing in the next.
Student lastingPart(Student student);

/// To match others against. Its first column has the ids that Canvas gave, and the second all others.
List listOfStudents(const std::vector<Student>& students);

/// The places of those whom blind marking has left with nothing that holds in another assignment.
std::set<std::size_t> namelessAmong(const std::vector<Student>& students);

/// Everyone in these classes once, sorted by key.
std::vector<Attendee> attendeesOf(const std::vector<std::vector<Student>>& classes);

}  // namespace judge::people
