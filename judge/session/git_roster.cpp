#include "session/git_roster.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/words.hpp"
#include "people/roster.hpp"

namespace judge::session {
namespace {

git::AddressPattern addressPatternOf(const course::Assignment& assignment) try {
  return {assignment.git, assignment.file.parent_path()};
} catch (const OperatorError& fault) {
  throw OperatorError("{}: git: {}", assignment.file, fault.what());
}

bool namesTeam(const std::string& column) {
  return isOneOf(squashed(column), {"group", "team"});
}

class AddressBook {
 public:
  AddressBook(const course::Assignment& assignment, const fs::path& file, const std::string& encoding)
      : pattern_(addressPatternOf(assignment)),
        roster_(people::readRoster(file, encoding)),
        table_(people::readRosterTable(file, encoding)) {
    const bool hasTeams =
        !std::ranges::all_of(roster_.list.people, &std::string::empty, &people::Listed::team);
    if (assignment.hasTeams && !hasTeams)
      throw OperatorError("{}: has teams, but {} gives nobody a 'group'", assignment.file, file);
    for (const std::string& column : pattern_.columns()) {
      if (namesTeam(column) && !assignment.hasTeams)
        throw OperatorError("{}: git: has {{{}}}, so write 'teams: true' too", assignment.file, column);
      if (namesTeam(column) || placeOf(column)) continue;
      throw OperatorError("{}: git: {} has no column '{}'; its headings are {}", assignment.file, file,
                          column, shortened(joined(table_.rows[0].cells, ", "), 300));
    }
  }

  const people::Roster& roster() const { return roster_; }

  /// It is enough if one member of a team has the cells.
  void addAddress(RepositoryOwner& owner, const std::vector<const people::Listed*>& rows) const {
    std::set<std::string> found;
    for (const people::Listed* row : rows) {
      try {
        owner.address = pattern_.filled([&](const std::string& column) { return cellOf(*row, column); });
        found.insert(owner.address.text);
      } catch (const OperatorError& fault) {
        owner.doubt = fmt::format("{}:{}: {}", roster_.file, row->line, fault.what());
      }
    }
    if (found.size() == 1) owner.doubt.clear();
    if (found.size() > 1) owner.doubt = "the members have different addresses; write {group} in 'git'";
  }

 private:
  std::optional<std::size_t> placeOf(const std::string& column) const {
    return people::columnHeaded(table_.rows[0], squashed(column));
  }

  std::string cellOf(const people::Listed& row, const std::string& column) const {
    return namesTeam(column) ? row.team : people::plainId(table_.rows[row.row].at(*placeOf(column)));
  }

  git::AddressPattern pattern_;
  people::Roster roster_;
  Sheet table_;
};

/// Hosts take no notice of letter case, nor of a final ".git".
void doubtSharedAddresses(std::vector<RepositoryOwner>& owners) {
  std::map<std::string, std::vector<RepositoryOwner*>> byAddress;
  for (RepositoryOwner& owner : owners) {
    if (owner.doubt.empty())
      byAddress[replaced(foldedText(owner.address.text) + "\n", ".git\n", "\n")].push_back(&owner);
  }
  for (const auto& [address, sharers] : byAddress) {
    for (std::size_t i = 0; sharers.size() > 1 && i < sharers.size(); ++i) {
      sharers[i]->doubt = fmt::format("{} is also the address of {}; correct the roster, or make them a team",
                                      sharers[i]->address.shown(), sharers[i == 0 ? 1 : 0]->student.key);
    }
  }
}

}  // namespace

std::vector<RepositoryOwner> repositoryOwners(const course::Assignment& assignment, const fs::path& roster,
                                              const std::string& encoding) {
  const AddressBook book(assignment, roster, encoding);
  const std::vector<people::Enrolled> enrolled = people::enrol({}, book.roster());
  std::vector<RepositoryOwner> owners;
  std::vector<std::vector<const people::Listed*>> rows;
  std::map<std::string, std::size_t> teams;
  for (std::size_t i = 0; i < enrolled.size(); ++i) {
    const people::Listed& row = book.roster().list.people[i];
    const std::string team = assignment.hasTeams ? row.team : "";
    const std::size_t place =
        team.empty() ? owners.size() : teams.try_emplace(foldedText(team), owners.size()).first->second;
    if (place == owners.size()) {
      owners.push_back({team.empty() ? enrolled[i].student : Student{team, team, "", "team/" + team}});
      rows.emplace_back();
    }
    if (!team.empty()) owners[place].student.members.push_back(enrolled[i].student);
    rows[place].push_back(&row);
  }
  std::vector<Student*> students;
  for (std::size_t i = 0; i < owners.size(); ++i) {
    book.addAddress(owners[i], rows[i]);
    students.push_back(&owners[i].student);
  }
  people::makeKeysUnique(students);
  doubtSharedAddresses(owners);
  return owners;
}

}  // namespace judge::session
