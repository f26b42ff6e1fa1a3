#include "people/roster.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "people/matcher.hpp"

namespace judge::people {
namespace {

constexpr std::size_t kLongestKey = 120;

class Enroller {
 public:
  Enroller(const std::vector<Student>& students, const Roster& roster)
      : students_(students),
        roster_(roster),
        people_(roster.list.people),
        matches_(match(students, roster.list)) {
    for (const Listed& person : people_) ++uses_[labelOf(person)];
    const auto isCounted = [](const Student& each) { return each.idKind != Student::IdKind::Own; };
    givesIds_ = matches_.sharesIds || std::ranges::none_of(students, isCounted);
  }

  std::vector<Enrolled> run() {
    const auto isNowhere = [](const Match& found) { return found.places.empty() && found.possible.empty(); };
    if (students_.size() > 1 && people_.size() > 1 && std::ranges::all_of(matches_.students, isNowhere)) {
      throw OperatorError("{}: none of the {} found, such as '{}', is on this roster", roster_.file,
                          counted(students_.size(), "student"), printableLine(students_[0].key));
    }
    std::vector<Enrolled> all;
    for (std::size_t i = 0; i < students_.size(); ++i) {
      const Match& found = matches_.students[i];
      all.push_back(found.places.empty() ? stranger(students_[i], found) : listed(students_[i], found));
      if (found.places.empty() || found.isTeam) continue;
      const std::vector<std::string>& ids = people_[*found.places.begin()].ids;
      for (std::size_t column = 0; column < ids.size(); ++column) {
        if (comparableId(ids[column]) == comparableId(students_[i].key)) keyColumn_ = column;
      }
    }
    for (std::size_t place = 0; place < people_.size(); ++place) {
      if (!taken_.contains(place)) all.push_back(absent(place));
    }
    return all;
  }

 private:
  static std::string labelOf(const Listed& person) {
    return firstIdOf(person).empty() ? squashed(person.name) : comparableId(firstIdOf(person));
  }

  Enrolled listed(Student student, const Match& found) {
    taken_.insert(found.places.begin(), found.places.end());
    const Listed& person = people_[*found.places.begin()];
    if (!found.isTeam) {
      const std::string label = labelOf(person);
      student.identity = "roster/" + label + (uses_[label] > 1 ? fmt::format("/{}", person.line) : "");
      if (!person.name.empty()) student.name = person.name;
      if (student.id.empty() && givesIds_) {
        student.id = firstIdOf(person);
        if (!student.id.empty() && student.id == person.participant) student.idKind = Student::IdKind::Moodle;
      }
    }
    learn(student, found, roster_.list);
    return {.student = student, .handedIn = person.handedIn};
  }

  Enrolled stranger(Student student, const Match& found) {
    // Somebody else's id would put these marks in their row of a gradebook.
    if (found.hasOthersId) student.id.clear();
    std::vector<std::string> lines;
    for (const std::size_t place : found.possible) {
      lines.push_back(std::to_string(people_[place].line));
      doubts_[place] = "may be the student " + printableLine(student.key);
    }
    return {student, lines.empty() ? "this student is not in " + roster_.file
                                   : fmt::format("this student may be line {} of {}", joined(lines, " or "),
                                                 roster_.file)};
  }

  Enrolled absent(std::size_t place) {
    const Listed& person = people_[place];
    std::string key = keyColumn_ ? person.ids[*keyColumn_] : "";
    if (key.empty()) key = person.name.empty() ? firstIdOf(person) : person.name;
    Enrolled entry = listed({.key = key}, {.places = {place}});
    if (matches_.hidesGroups)
      doubts_.try_emplace(place,
                          "may be in a group that handed in work; give a roster with a 'group' column");
    if (doubts_.contains(place))
      entry.doubt = fmt::format("{}:{}: {}", roster_.file, person.line, doubts_[place]);
    // The row of a gradebook is then better known to the work that may be this person's.
    if (doubts_.contains(place)) entry.student.otherIds.clear();
    return entry;
  }

  const std::vector<Student>& students_;
  const Roster& roster_;
  const std::vector<Listed>& people_;
  const Matches matches_;
  std::map<std::string, int> uses_;
  /// The ids of one class are all of one kind, or a gradebook could take one student for another.
  bool givesIds_ = false;
  Places taken_;
  std::map<std::size_t, std::string> doubts_;
  std::optional<std::size_t> keyColumn_;  ///< The ids that the students' folders are named after.
};

std::set<std::string> partsOfName(const Student& student) {
  const std::vector<std::string> parts = namePartsOf(student.name);
  return {parts.begin(), parts.end()};
}

std::string safeKey(const std::string& label) {
  std::string key = shortened(printableLine(trimmed(label)), kLongestKey);
  std::ranges::replace_if(
      key, [](char c) { return c == '/' || c == '\\'; }, '_');
  return key.empty() || key.starts_with('.') ? "_" + key : key;
}

}  // namespace

std::string firstIdOf(const Listed& person) {
  const auto id = std::ranges::find_if_not(person.ids, &std::string::empty);
  if (id == person.ids.end()) return "";
  return !person.participant.empty() && id->ends_with(person.participant) ? person.participant : *id;
}

Sheet readRosterTable(const fs::path& file, const std::string& encoding) {
  return readTable(file, encoding, [](const SheetRow& row) { return Columns(row).count(); });
}

Roster readRoster(const fs::path& file, const std::string& encoding) {
  const Sheet table = readRosterTable(file, encoding);
  if (table.rows.empty())
    throw OperatorError("{}: no column has a heading such as 'name', 'id', 'username' or 'email'",
                        file.string());
  Roster roster{printableLine(file.filename().string()), listIn(table, false)};
  std::map<std::vector<std::string>, Listed> seen;
  for (const Listed& person : std::exchange(roster.list.people, {})) {
    for (const std::string& id : person.ids)
      refuseRoundedId(id, fmt::format("{}:{}", file.string(), person.line));
    // Canvas lists the account with which a teacher tries the course.
    if (squashed(person.name) == "studenttest" || squashed(person.name) == "teststudent") continue;
    // A student in two sections comes twice. Two rows with one name and no id are two students.
    const auto [earlier, isNew] = seen.try_emplace(person.ids, person);
    if (isNew || firstIdOf(person).empty()) {
      roster.list.people.push_back(person);
    } else if (squashed(earlier->second.name) != squashed(person.name)) {
      throw OperatorError("{}:{}: line {} has the same id under another name", file.string(), person.line,
                          earlier->second.line);
    } else {
      std::string& team = std::ranges::find(roster.list.people, earlier->second.line, &Listed::line)->team;
      if (team.empty()) team = person.team;
    }
  }
  if (roster.list.people.empty())
    throw OperatorError("{}: no student stands under the headings", file.string());
  return roster;
}

std::vector<Enrolled> enrol(const std::vector<Student>& students, const Roster& roster) {
  return Enroller(students, roster).run();
}

void joinByNumber(const std::vector<Student*>& students) {
  std::map<std::string, std::vector<Student*>> byNumber;
  for (Student* student : students) {
    if (!student->id.empty()) byNumber[foldedText(student->id)].push_back(student);
  }
  for (auto& [number, sharers] : byNumber) {
    std::ranges::stable_sort(sharers, {}, [](const Student* each) { return partsOfName(*each).size(); });
    const auto named = std::ranges::find_if(sharers, [](const Student* each) { return !each->name.empty(); });
    Student shortest = *(named == sharers.end() ? sharers.front() : *named);
    shortest.identity = "number/" + number;
    const bool agree = std::ranges::all_of(sharers, [&](const Student* each) {
      return each->name.empty() || std::ranges::includes(partsOfName(*each), partsOfName(shortest));
    });
    for (Student* student : sharers) {
      if (agree) *student = shortest;
      if (!agree) student->id.clear();
    }
  }
}

void makeKeysUnique(const std::vector<Student*>& students) {
  std::map<std::string, int> uses;
  for (Student* student : students) ++uses[foldedText(student->key = safeKey(student->key))];
  std::set<std::string> given;
  for (Student* student : students) {
    const bool isShared = uses[foldedText(student->key)] > 1;
    const bool addsId =
        isShared && !student->id.empty() && student->key.find(student->id) == std::string::npos;
    const std::string base = addsId ? student->key + "-" + safeKey(student->id) : student->key;
    const auto isFree = [&](const std::string& key) {
      return (key == student->key || !uses.contains(foldedText(key))) && given.insert(foldedText(key)).second;
    };
    std::string key = base;
    for (int count = 2; !isFree(key); ++count) key = fmt::format("{}-{}", base, count);
    student->key = key;
    for (std::string* text : {&student->name, &student->id, &student->identity}) *text = printableLine(*text);
  }
}

}  // namespace judge::people
