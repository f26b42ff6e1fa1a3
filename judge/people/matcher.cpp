#include "people/matcher.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace judge::people {
namespace {

using IdKind = Student::IdKind;
using PlaceIndex = std::map<std::string, Places>;

constexpr std::size_t kParticipantColumn = -1;
constexpr std::size_t kShortestTellingWord = 3;

/// "Given Family", "Family, Given" and Canvas's "familygiven" have a spelling in common.
std::set<std::string> spellingsOf(const std::string& name) {
  constexpr std::size_t kLongestName = 200;
  std::vector<std::string> parts = namePartsOf(shortened(name, kLongestName));
  std::set<std::string> spellings;
  for (std::size_t turn = 0; turn < parts.size(); ++turn) {
    spellings.insert(joined(parts, ""));
    std::rotate(parts.begin(), parts.begin() + 1, parts.end());
  }
  std::ranges::sort(parts);
  // Numbers belong to the words before them: "Lab 1 Team 2" is not "Lab 2 Team 1".
  if (!parts.empty() && !parseNumber(parts.front())) spellings.insert(joined(parts, " "));
  return spellings;
}

/// A team's name as it is left in a folder's. Moodle writes it as HTML first, so "R&D" can become "Ramp;D".
std::string teamSpelling(const std::string& name) {
  std::string left = replaced(foldedText(name), "_", " ");
  for (const char* lost :
       {"amp;", "lt;", "gt;", "quot;", "#039;", "&", "<", ">", "\"", "`", "|", "'", ":", "\\", "/"})
    left = replaced(left, lost, "");
  return joined(splitWords(left), " ");
}

/// Canvas keeps only the letters and digits, and people who name folders choose their own punctuation.
std::string looseTeamSpelling(const std::string& name) {
  return squashed(teamSpelling(name));
}

Places placesAt(const PlaceIndex& index, const std::string& key) {
  const auto found = index.find(key);
  return found == index.end() || key.empty() ? Places() : found->second;
}

const std::string& nameOrKey(const Student& student) {
  return student.name.empty() ? student.key : student.name;
}

std::vector<std::string> prefixesOf(const std::string& key) {
  std::vector<std::string> prefixes;
  for (std::size_t end = 0; (end = key.find_first_of("-_", end) + 1) > 0;)
    prefixes.push_back(key.substr(0, end));
  return prefixes;
}

class Matcher {
 public:
  Matcher(const std::vector<Student>& students, const List& list) : students_(students), list_(list) {
    for (std::size_t place = 0; place < list.people.size(); ++place) {
      const Listed& person = list.people[place];
      for (const std::string& spelling : spellingsOf(person.name)) byName_[spelling].insert(place);
      for (std::size_t column = 0; column < person.ids.size(); ++column) {
        const std::string& id = person.ids[column];
        byId_[comparableId(id)].emplace(place, column);
        byId_[comparableId(id.substr(0, id.find('@')))].emplace(place, column);
      }
      byId_[comparableId(person.participant)].emplace(place, kParticipantColumn);
      hasParticipants_ = hasParticipants_ || !person.participant.empty();
    }
    byId_.erase("");
    gatherEvidence();
  }

  Matches run(bool mayBeTeams) && {
    if (mayBeTeams) placeTeams();
    for (const bool isVouching : {false, true}) {
      for (std::size_t student = 0; student < students_.size(); ++student) placeById(student, isVouching);
    }
    placeByName();
    doubtUndecodedNames();
    result_.sharesIds = !idColumns_.empty();
    result_.hidesGroups = groupsOfCanvas_ > 0 && groupsOfCanvas_ * 2 >= taken_.size();
    return std::move(result_);
  }

 private:
  /// A cell that holds one of a student's ids.
  struct Hit {
    std::size_t place;
    std::size_t column;
    bool isById;  ///< And not by the key, or an id from the roster.
    bool isNumber;
    bool agrees;  ///< Whether the names are the same.
  };

  /// By column: the hits that agree in name, and all.
  using Tallies = std::map<std::size_t, std::pair<int, int>>;

  struct Clues {
    Places named;
    std::vector<Hit> hits;
    std::vector<std::string> shortKeys;  ///< Without each prefix that most of the class has.
  };

  void gatherEvidence() {
    // The clones of one assignment are called "lab-<login>" or "lab-<team>".
    std::map<std::string, std::size_t> prefixUses;
    for (const Student& student : students_) {
      for (const std::string& prefix : prefixesOf(student.key)) ++prefixUses[prefix];
    }
    for (const Student& student : students_) {
      Clues& found = evidence_.emplace_back();
      for (const std::string& spelling : spellingsOf(nameOrKey(student)))
        found.named.merge(placesAt(byName_, spelling));
      addHits(found, student.id, true);
      for (const std::string& id : student.otherIds) addHits(found, id, false);
      if (student.idKind != IdKind::Own) continue;
      if (found.hits.empty()) addHits(found, student.key, false);
      for (const std::string& prefix : prefixesOf(student.key)) {
        if (list_.isFromSite || prefixUses[prefix] * 2 <= students_.size() || !found.hits.empty()) break;
        addHits(found, found.shortKeys.emplace_back(student.key.substr(prefix.size())), false);
      }
    }
    for (const auto& [isNumber, tallies] : tallies_)
      mainColumns_[isNumber] = std::ranges::max_element(tallies, {}, &Tallies::value_type::second)->first;
  }

  void addHits(Clues& found, const std::string& id, bool isById) {
    const auto cells = byId_.find(comparableId(id));
    if (cells == byId_.end()) return;
    for (const auto& [place, column] : cells->second) {
      if (column == kParticipantColumn && !isById) continue;
      const Hit& hit = found.hits.emplace_back(
          Hit{place, column, isById, parseNumber(id).has_value(), found.named.contains(place)});
      auto& [agreeing, all] = tallies_[hit.isNumber][column];
      agreeing += hit.agrees ? 1 : 0;
      ++all;
    }
  }

  bool isNamedAsPerson(std::size_t index) const {
    const Clues& clues = evidence_[index];
    // Moodle gives a team the group's number, so a person's name under another number is a team's.
    const bool mayGoByName = students_[index].id.empty() || !hasParticipants_;
    return std::ranges::any_of(clues.hits, &Hit::agrees) || (mayGoByName && !clues.named.empty()) ||
           (!clues.shortKeys.empty() && !clues.hits.empty());
  }

  /// A column of groups does not show that the work was done in them, and a group may be named after a
  /// person. So where a name fits both, the class decides: are more of its names those of groups, or of
  /// people? In a class of people, a name that fits only a group is a team's, unless a member has work of
  /// their own.
  void placeTeams() {
    std::vector<Places> teams = teamsOfStudents();
    const bool hasSiteIds =
        std::ranges::any_of(students_, [](const auto& each) { return each.idKind != IdKind::Own; });
    int lead = 0;
    for (std::size_t i = 0; i < students_.size(); ++i) {
      const bool isStray = hasSiteIds && students_[i].idKind == IdKind::Own;
      if (isStray) teams[i].clear();
      if (!isStray) lead += (teams[i].empty() ? 0 : 1) - (isNamedAsPerson(i) ? 1 : 0);
    }
    std::map<Places, int> claims;
    Places alone;
    for (std::size_t i = 0; i < students_.size(); ++i) {
      const Clues& clues = evidence_[i];
      if (lead <= 0 && (isNamedAsPerson(i) || (!hasSiteIds && !clues.hits.empty()))) teams[i].clear();
      ++claims[teams[i]];
      if (lead > 0 || !teams[i].empty()) continue;
      alone.insert(clues.named.begin(), clues.named.end());
      for (const Hit& hit : clues.hits) alone.insert(hit.place);
    }
    for (std::size_t i = 0; i < students_.size(); ++i) {
      const bool hasGroupsNumber = lead > 0 && students_[i].idKind == IdKind::Moodle &&
                                   std::ranges::none_of(evidence_[i].hits, &Hit::agrees);
      if (hasGroupsNumber || !teams[i].empty()) evidence_[i] = {};
      if (teams[i].empty()) continue;
      const std::string team = foldedText(list_.people[*teams[i].begin()].team);
      const auto isInIt = [&](std::size_t place) {
        return foldedText(list_.people[place].team) == team && !alone.contains(place);
      };
      if (claims[teams[i]] == 1 && std::ranges::all_of(teams[i], isInIt)) {
        result_.students[i] = {.places = teams[i], .isTeam = true};
        taken_.insert(teams[i].begin(), teams[i].end());
        inTeams_.insert(teams[i].begin(), teams[i].end());
      } else {
        result_.students[i] = {.doubt = Match::Doubt::Namesake, .possible = teams[i]};
      }
    }
  }

  std::vector<Places> teamsOfStudents() const {
    std::vector<Places> teams(students_.size());
    for (const auto spelling : {teamSpelling, looseTeamSpelling}) {
      PlaceIndex index;
      for (std::size_t place = 0; place < list_.people.size(); ++place)
        index[spelling(list_.people[place].team)].insert(place);
      for (std::size_t i = 0; i < teams.size(); ++i) {
        if (teams[i].empty()) teams[i] = placesAt(index, spelling(nameOrKey(students_[i])));
        for (const std::string& key : evidence_[i].shortKeys) {
          if (teams[i].empty()) teams[i] = placesAt(index, spelling(key));
        }
      }
    }
    return teams;
  }

  bool isInMainColumn(const Hit& hit) const { return hit.column == mainColumns_.at(hit.isNumber); }

  bool isCanvasOwn(const Student& student, const Hit& hit) const {
    return student.idKind == IdKind::Canvas && hit.isById && hit.column == list_.canvasIds;
  }

  /// An id is not believed against the name: students mistype theirs, and a site's may be anyone's in this
  /// list. Where half of a column's hits agree in name, another name is only a nickname or another spelling.
  bool isBelieved(std::size_t index, const Hit& hit, bool isVouching) const {
    const Student& student = students_[index];
    const Listed& person = list_.people[hit.place];
    if (inTeams_.contains(hit.place)) return false;
    if (hit.agrees || isCanvasOwn(student, hit)) return true;
    if (!evidence_[index].named.empty() && !person.name.empty()) return false;
    const bool isCounted = hit.column == kParticipantColumn || (hit.isById && student.idKind != IdKind::Own);
    if (!isCounted || student.name.empty() || person.name.empty())
      return !hit.isNumber || isInMainColumn(hit);
    const auto [agreeing, all] = tallies_.at(hit.isNumber).at(hit.column);
    if (isVouching) return agreeing * 2 >= all && !taken_.contains(hit.place);
    // Moodle may put a login or a group before the name, or "Participant" in its place.
    const std::string label = squashed(joined(person.ids, " ") + " " + person.name);
    return hit.column == kParticipantColumn &&
           std::ranges::any_of(namePartsOf(student.name), [&](const std::string& part) {
             return part.size() >= kShortestTellingWord && label.find(part) != std::string::npos;
           });
  }

  void placeById(std::size_t index, bool isVouching) {
    Match& found = result_.students[index];
    if (!found.places.empty() || found.doubt == Match::Doubt::ListedTwice) return;
    const Student& student = students_[index];
    std::map<std::tuple<bool, bool, bool>, std::vector<Hit>> ranked;
    for (const Hit& hit : evidence_[index].hits) {
      if (isBelieved(index, hit, isVouching))
        ranked[{isCanvasOwn(student, hit), hit.agrees, isInMainColumn(hit)}].push_back(hit);
      if (student.idKind != IdKind::Own) continue;
      found.possible.insert(hit.place);
      found.hasOthersId = true;
    }
    if (ranked.empty()) return;
    const std::vector<Hit>& best = ranked.rbegin()->second;
    Places places;
    for (const Hit& hit : best) places.insert(hit.place);
    if (places.size() > 1) {
      found = {.doubt = Match::Doubt::ListedTwice, .possible = places, .hasOthersId = found.hasOthersId};
      return;
    }
    if (std::ranges::any_of(best, &Hit::isById)) idColumns_.insert(best.front().column);
    const bool isNamedOtherwise =
        !best.front().agrees && !student.name.empty() && !list_.people[best.front().place].name.empty();
    if (isNamedOtherwise && isCanvasOwn(student, best.front())) ++groupsOfCanvas_;
    take(found, best.front().place);
  }

  /// Whether the list has an id for this person where it has those of the other students.
  bool hasIdOfClassKind(const Listed& person) const {
    return std::ranges::any_of(idColumns_, [&](std::size_t column) {
      return !(column == kParticipantColumn ? person.participant : person.ids[column]).empty();
    });
  }

  void placeByName() {
    std::map<std::size_t, int> wanted;
    for (std::size_t i = 0; i < students_.size(); ++i) {
      if (!result_.students[i].places.empty()) evidence_[i].named.clear();
      for (const std::size_t place : evidence_[i].named) ++wanted[place];
    }
    for (std::size_t i = 0; i < students_.size(); ++i) {
      Match& found = result_.students[i];
      const Places& named = evidence_[i].named;
      if (named.empty() || found.doubt == Match::Doubt::ListedTwice) continue;
      const std::size_t place = *named.begin();
      found.possible.insert(named.begin(), named.end());
      if (named.size() > 1 || wanted[place] > 1 || taken_.contains(place)) {
        found.doubt = Match::Doubt::Namesake;
      } else if (!students_[i].id.empty() && hasIdOfClassKind(list_.people[place])) {
        found.doubt = Match::Doubt::OtherId;
      } else {
        take(found, place);
      }
    }
  }

  /// A name that we cannot read may be that of anyone whose name, or team's, goes beyond ASCII.
  void doubtUndecodedNames() {
    for (std::size_t i = 0; i < students_.size(); ++i) {
      if (!result_.students[i].places.empty() || !isUndecodedName(nameOrKey(students_[i]))) continue;
      for (std::size_t place = 0; place < list_.people.size(); ++place) {
        const Listed& person = list_.people[place];
        if (!taken_.contains(place) && !isAscii(person.name + person.team))
          result_.students[i].possible.insert(place);
      }
    }
  }

  void take(Match& found, std::size_t place) {
    found = {.places = {place}};
    taken_.insert(place);
  }

  const std::vector<Student>& students_;
  const List& list_;
  PlaceIndex byName_;
  std::map<std::string, std::set<std::pair<std::size_t, std::size_t>>> byId_;  ///< To places and columns.
  bool hasParticipants_ = false;
  std::vector<Clues> evidence_;
  std::map<bool, Tallies> tallies_;  ///< Of numbers, and of other ids.
  /// A bare number counts only here, so that one student's is never taken for another's of a different kind.
  std::map<bool, std::size_t> mainColumns_;
  std::set<std::size_t> idColumns_;  ///< Where the students' own ids were found.
  Places taken_;
  Places inTeams_;
  std::size_t groupsOfCanvas_ = 0;
  Matches result_{std::vector<Match>(students_.size())};
};

}  // namespace

Matches match(const std::vector<Student>& students, const List& list) {
  if (std::ranges::none_of(students, &Student::isTeam)) return Matcher(students, list).run(true);
  std::vector<Student> everyone;
  for (const Student& student : students) {
    if (!student.isTeam()) everyone.push_back(student);
    everyone.insert(everyone.end(), student.members.begin(), student.members.end());
  }
  Matches matches = Matcher(everyone, list).run(false);
  const std::vector<Match> people = std::exchange(matches.students, {});
  auto next = people.begin();
  for (const Student& student : students) {
    Match& found = matches.students.emplace_back(*next++);
    found.isTeam = student.isTeam();
    for (std::size_t member = 1; member < student.members.size(); ++member, ++next)
      found.places.insert(next->places.begin(), next->places.end());
  }
  return matches;
}

void learn(Student& student, const Match& found, const List& list) {
  if (found.isTeam) student.members.clear();
  for (const std::size_t place : found.places) {
    const Listed& person = list.people[place];
    if (found.isTeam) {
      student.members.push_back({.name = printableLine(person.name),
                                 .id = person.participant,
                                 .idKind = person.participant.empty() ? IdKind::Own : IdKind::Moodle});
    }
    Student& known = found.isTeam ? student.members.back() : student;
    for (const std::string& cell : person.ids) {
      const std::string id = printableLine(cell);
      if (!id.empty() && id != known.id && std::ranges::count(known.otherIds, id) == 0)
        known.otherIds.push_back(id);
    }
  }
}

Directory::Directory(const std::vector<Student>& students) {
  for (const Student& student : students) {
    const std::size_t place = keys_.size();
    byKey_[foldedText(keys_.emplace_back(student.key))].insert(place);
    std::vector<std::string> ids = student.otherIds;
    ids.insert(ids.end(), {student.id, student.key});
    for (const std::string& id : ids) {
      byId_[comparableId(id)].insert(place);
      byId_[comparableId(id.substr(0, id.find('@')))].insert(place);
    }
    for (const std::string& name : {student.name, student.key}) {
      for (const std::string& spelling : spellingsOf(name)) byName_[spelling].insert(place);
    }
  }
}

Places Directory::candidates(const std::string& who) const {
  Places found = placesAt(byKey_, foldedText(who));
  if (found.empty()) found = placesAt(byId_, comparableId(plainId(foldedText(who))));
  if (!found.empty()) return found;
  for (const std::string& spelling : spellingsOf(who)) found.merge(placesAt(byName_, spelling));
  return found;
}

std::size_t Directory::find(const std::string& who, const std::string& where) const {
  const Places found = candidates(who);
  if (found.size() == 1) return *found.begin();
  const std::string shown = printableLine(shortened(who, 100));
  refuseRoundedId(who, where);
  if (found.empty()) {
    const std::string hint = didYouMean(shown, keys_);
    throw OperatorError(
        "{}: '{}' fits no student{}", where, shown,
        hint.empty() ? "; for one who handed in nothing, or for another kind of id, give --roster" : hint);
  }
  throw OperatorError("{}: '{}' fits both '{}' and '{}'; write one of those", where, shown,
                      keys_[*found.begin()], keys_[*std::next(found.begin())]);
}

std::string comparableId(const std::string& id) {
  const std::string folded = foldedText(id);
  return folded.empty() ? "" : folded.substr(std::min(folded.find_first_not_of('0'), folded.size() - 1));
}

}  // namespace judge::people
