#include "people/term.hpp"

#include <algorithm>
#include <utility>

#include "people/matcher.hpp"

namespace judge::people {

Student lastingPart(Student student) {
  if (student.idKind == Student::IdKind::Moodle) {
    const std::string number = std::exchange(student.id, "");
    std::erase_if(student.otherIds,
                  [&](const std::string& id) { return !number.empty() && participantIn(id) == number; });
  }
  if (student.key.empty())
    student.key = student.name.empty() && !student.otherIds.empty() ? student.otherIds[0] : student.name;
  return student;
}

List listOfStudents(const std::vector<Student>& students) {
  List list{.isFromSite = true, .canvasIds = 0};
  for (const Student& student : students) {
    const bool isCanvas = student.idKind == Student::IdKind::Canvas;
    Listed& person = list.people.emplace_back(
        Listed{.name = student.name, .ids = {isCanvas ? student.id : "", isCanvas ? "" : student.id}});
    // A folder's name tells apart what is otherwise alike; a key from a site's download is only the name
    // again.
    person.ids.push_back(student.idKind == Student::IdKind::Own && student.id.empty() ? student.key : "");
    person.ids.insert(person.ids.end(), student.otherIds.begin(), student.otherIds.end());
  }
  std::size_t width = 0;
  for (const Listed& person : list.people) width = std::max(width, person.ids.size());
  for (Listed& person : list.people) person.ids.resize(width);
  return list;
}

std::set<std::size_t> namelessAmong(const std::vector<Student>& students) {
  // Moodle calls everybody "Participant", in the teacher's language.
  const auto hasFirstName = [&](const Student& each) { return each.name == students[0].name; };
  const bool areAllAlike = students.size() > 1 && std::ranges::all_of(students, hasFirstName);
  std::set<std::size_t> places;
  for (std::size_t i = 0; i < students.size(); ++i) {
    const Student& student = students[i];
    const bool isNumbered = !student.id.empty() && participantIn(student.name) == student.id;
    const bool isNameless =
        student.idKind == Student::IdKind::Moodle
            ? lastingPart(student).otherIds.empty() &&
                  (student.name.empty() || student.name == "Participant" || areAllAlike || isNumbered)
            : student.idKind == Student::IdKind::Canvas && student.name.empty() && student.otherIds.empty();
    if (isNameless && !student.isTeam()) places.insert(i);
  }
  return places;
}

namespace {

/// The `nameless` are left out.
void addClass(std::vector<Attendee>& attendees, const std::vector<Student>& students, std::size_t index,
              const std::set<std::size_t>& nameless) {
  std::vector<Student> everyone;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < students.size(); ++i) {
    if (nameless.contains(i)) continue;
    for (const Student& person : students[i].isTeam() ? students[i].members : std::vector{students[i]}) {
      everyone.push_back(lastingPart(person));
      owners.push_back(i);
    }
  }
  std::vector<Student> earlier;
  earlier.reserve(attendees.size());
  for (const Attendee& attendee : attendees) earlier.push_back(attendee.student);
  const std::vector<Match> matches = match(everyone, listOfStudents(earlier)).students;
  std::map<Places, int> claims;
  for (const Match& found : matches) ++claims[found.places];
  for (std::size_t i = 0; i < everyone.size(); ++i) {
    const Match& found = matches[i];
    if (!found.places.empty() && claims[found.places] == 1) {
      Attendee& known = attendees[*found.places.begin()];
      known.places[index] = owners[i];
      if (known.student.otherIds.empty()) known.student.otherIds = everyone[i].otherIds;
      if (known.student.id.empty() && !everyone[i].id.empty()) {
        known.student.id = everyone[i].id;
        known.student.idKind = everyone[i].idKind;
      }
      continue;
    }
    Places alike = found.places.empty() ? found.possible : found.places;
    // Two of Canvas's ids are two people, whatever their names.
    std::erase_if(alike, [&](std::size_t place) {
      const Student& other = attendees[place].student;
      return found.places.empty() && other.idKind == Student::IdKind::Canvas &&
             everyone[i].idKind == other.idKind;
    });
    for (const std::size_t place : alike) attendees[place].isInDoubt = true;
    attendees.push_back({everyone[i], {{index, owners[i]}}, !alike.empty()});
  }
}

}  // namespace

std::vector<Attendee> attendeesOf(const std::vector<std::vector<Student>>& classes) {
  std::vector<Attendee> attendees;
  std::vector<Attendee> strangers;
  std::set<std::size_t> blind;
  for (std::size_t index = 0; index < classes.size(); ++index) {
    const std::set<std::size_t> nameless = namelessAmong(classes[index]);
    addClass(attendees, classes[index], index, nameless);
    for (const std::size_t place : nameless)
      strangers.push_back({lastingPart(classes[index][place]), {{index, place}}, true});
    if (!nameless.empty()) blind.insert(index);
  }
  for (Attendee& person : attendees) {
    const auto isMissing = [&](std::size_t index) { return !person.places.contains(index); };
    person.isInDoubt = person.isInDoubt || std::ranges::any_of(blind, isMissing);
  }
  attendees.insert(attendees.end(), strangers.begin(), strangers.end());
  std::ranges::stable_sort(attendees, {},
                           [](const Attendee& each) { return std::tie(each.student.key, each.places); });
  return attendees;
}

}  // namespace judge::people
