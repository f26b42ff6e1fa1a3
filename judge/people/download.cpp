#include "people/download.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "people/matcher.hpp"
#include "people/term.hpp"

namespace judge::people {
namespace {

constexpr std::size_t kMostPullDoubts = 20;

std::set<std::string> lastingIdsOf(const Student& student) {
  const Student lasting = lastingPart(student);
  std::set<std::string> ids{comparableId(lasting.id)};
  for (const std::string& id : lasting.otherIds) ids.insert(comparableId(id));
  ids.erase("");
  return ids;
}

bool shareAnId(const Student& one, const Student& other) {
  const std::set<std::string> ids = lastingIdsOf(one);
  return std::ranges::any_of(lastingIdsOf(other), [&](const std::string& id) { return ids.contains(id); });
}

/// Whether both have an address, or an id of one kind, and yet share none.
bool haveOtherIds(const Student& one, const Student& other) {
  const auto hasAddress = [](const Student& each) {
    return std::ranges::any_of(lastingIdsOf(each), [](const std::string& id) { return contains(id, "@"); });
  };
  const bool areOfOneKind = one.idKind == other.idKind && !one.id.empty() && !other.id.empty();
  return (areOfOneKind || (hasAddress(one) && hasAddress(other))) && !shareAnId(one, other);
}

/// What tells a student from the others in every download of one assignment.
std::string labelInDownload(const Student& student) {
  if (!student.id.empty()) return fmt::format("{}/{}", static_cast<int>(student.idKind), student.id);
  return student.otherIds.empty() ? "key/" + student.key : "listed/" + student.otherIds[0];
}

class DownloadFollower {
 public:
  DownloadFollower(const std::vector<Person>& known, const std::map<std::int64_t, Student>& earlier,
                   const std::vector<Student>& students)
      : known_(known), earlier_(earlier), students_(students), placeOf_(students.size()) {
    for (const Person& person : known) knownStudents_.push_back(person.student);
  }

  std::vector<std::int64_t> run(const std::optional<Roster>& roster) && {
    std::vector<Student> lasting;
    lasting.reserve(students_.size());
    for (const Student& student : students_) lasting.push_back(lastingPart(student));
    const std::vector<Match> matches = match(lasting, listOfStudents(knownStudents_)).students;
    placeAsBefore(matches);
    if (roster && !known_.empty()) followWasIn(*roster);
    for (std::size_t i = 0; i < students_.size(); ++i) {
      const Places& places = matches[i].places;
      if (!placeOf_[i] && !places.empty() && isFree(*places.begin()) && isSure(i, *places.begin()))
        take(i, *places.begin());
    }
    for (std::size_t i = 0; i < students_.size(); ++i) {
      if (!placeOf_[i]) doubtOrAdmit(i, matches[i]);
    }
    refuseDoubts();
    std::vector<std::int64_t> ids;
    ids.reserve(placeOf_.size());
    for (const auto& place : placeOf_) ids.push_back(place == kNobody ? 0 : known_[place.value()].id);
    return ids;
  }

 private:
  static constexpr std::size_t kNobody = -1;

  bool isFree(std::size_t place) const { return !taken_.contains(place); }

  void doubt(std::size_t index, const std::string& what) {
    placeOf_[index] = kNobody;
    doubts_.push_back(fmt::format("'{}' {}", students_[index].key, what));
  }

  void take(std::size_t index, std::size_t place) {
    placeOf_[index] = place;
    if (place != kNobody && !taken_.insert(place).second)
      doubt(index, fmt::format("and another student are both '{}'", known_[place].student.key));
  }

  /// Moodle's number stays within an assignment, so another number is another person or another assignment.
  bool hadOtherNumber(std::size_t index, std::size_t place) const {
    const auto before = earlier_.find(known_[place].id);
    const auto isNumbered = [](const Student& each) {
      return each.idKind == Student::IdKind::Moodle && !each.id.empty();
    };
    return before != earlier_.end() && isNumbered(before->second) && isNumbered(students_[index]) &&
           before->second.id != students_[index].id;
  }

  bool isSure(std::size_t index, std::size_t place) const {
    return !hadOtherNumber(index, place) && !haveOtherIds(students_[index], known_[place].student);
  }

  void placeAsBefore(const std::vector<Match>& matches) {
    std::map<std::string, std::size_t> byLabel;
    for (std::size_t place = 0; place < known_.size(); ++place) {
      if (earlier_.contains(known_[place].id))
        byLabel[labelInDownload(earlier_.at(known_[place].id))] = place;
    }
    for (std::size_t i = 0; i < students_.size(); ++i) {
      const auto found = byLabel.find(labelInDownload(students_[i]));
      if (found == byLabel.end()) continue;
      const Student& before = earlier_.at(known_[found->second].id);
      // A blind worksheet has nothing but the number for somebody with no work.
      const bool lacksName = before.key == before.id || students_[i].key == students_[i].id;
      const bool isSame = students_[i].idKind != Student::IdKind::Moodle || lacksName ||
                          before.key == students_[i].key || before.name == students_[i].name ||
                          matches[i].places.contains(found->second);
      if (isSame) take(i, found->second);
      if (!isSame) numberWasOf_[i] = found->second;
    }
  }

  void followWasIn(const Roster& roster) {
    const Directory directory(knownStudents_);
    const std::vector<Match> rows = match(students_, roster.list).students;
    for (std::size_t i = 0; i < students_.size(); ++i) {
      if (placeOf_[i] || rows[i].places.size() != 1) continue;
      const std::string& was = roster.list.people[*rows[i].places.begin()].was;
      const auto isKnown = [&](const Student& other) { return shareAnId(students_[i], other); };
      // The cell may be left over from an earlier pull.
      if (was.empty() || std::ranges::any_of(knownStudents_, isKnown)) continue;
      const Places meant = lowerAscii(was) == "new" ? Places{kNobody} : directory.candidates(was);
      meant.size() == 1 ? take(i, *meant.begin())
                        : doubt(i, fmt::format("was '{}', which fits {}", printableLine(was),
                                               counted(meant.size(), "student")));
    }
  }

  void doubtOrAdmit(std::size_t index, const Match& found) {
    Places alike = found.places.empty() ? found.possible : found.places;
    if (numberWasOf_.contains(index)) alike.insert(numberWasOf_.at(index));
    std::vector<std::string> others;
    for (const std::size_t place : alike) {
      const Student& other = known_[place].student;
      // Two of Canvas's ids are two people, whatever their names.
      const bool isOther = other.idKind == Student::IdKind::Canvas &&
                           students_[index].idKind == other.idKind && students_[index].id != other.id;
      if (isOther || !(isFree(place) || shareAnId(students_[index], other))) continue;
      others.push_back(
          fmt::format("'{}'{}", other.key,
                      hadOtherNumber(index, place) ? ", who has another number in this assignment" : ""));
    }
    others.empty() ? take(index, kNobody) : doubt(index, "may be " + joined(others, " or "));
  }

  void refuseDoubts() {
    if (doubts_.empty()) return;
    doubts_.resize(std::min(doubts_.size(), kMostPullDoubts));
    throw OperatorError(
        "{}\nNothing has changed. If this is the right download, say who is who: give --roster a sheet with "
        "a "
        "column 'was', which holds the name that is quoted above after 'may be', or 'new' for somebody new",
        joined(doubts_, "\n"));
  }

  const std::vector<Person>& known_;
  const std::map<std::int64_t, Student>& earlier_;
  const std::vector<Student>& students_;
  std::vector<Student> knownStudents_;
  std::vector<std::optional<std::size_t>> placeOf_;  ///< By student, a place in `known_`, or kNobody.
  std::map<std::size_t, std::size_t> numberWasOf_;   ///< The students who have another's number.
  Places taken_;
  std::vector<std::string> doubts_;
};

}  // namespace

std::vector<std::int64_t> followDownload(const std::vector<Person>& known,
                                         const std::map<std::int64_t, Student>& earlier,
                                         const std::vector<Student>& students,
                                         const std::optional<Roster>& roster) {
  return DownloadFollower(known, earlier, students).run(roster);
}

void addIdsOf(const Student& other, Student& student) {
  std::vector<std::string> ids = other.otherIds;
  ids.push_back(other.id);
  for (const std::string& id : ids) {
    if (!id.empty() && id != student.id && !isOneOf(id, student.otherIds)) student.otherIds.push_back(id);
  }
}

}  // namespace judge::people
