#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "intake/roster_index.hpp"

namespace judge::intake {
namespace {

class RosterMatcher {
 public:
  RosterMatcher(const Roster& roster, std::vector<Author>& authors)
      : roster_(roster), index_(roster), authors_(authors) {}

  std::map<std::string, std::string> run() {
    const std::vector<Author*> rest = matchByName(matchById());
    if (taken_.empty() && possible_.empty() && authors_.size() > 1 && roster_.rows.size() > 1) {
      throw OperatorError("{}: none of the {} found, such as '{}', is on this roster", roster_.file,
                          counted(authors_.size(), "student"), printableLine(authors_[0].student.key));
    }
    std::map<std::string, std::string> strangers;
    for (Author* author : rest) {
      // Somebody else's id would put these marks in their row of a gradebook.
      if (!author->idIsOfSite && !index_.identified(*author, "").empty()) author->student.id.clear();
      std::vector<std::string> lines;
      for (const std::size_t row : possible_[author]) lines.push_back(std::to_string(roster_.rows[row].line));
      strangers[author->identity] = lines.empty() ? "this student is not in " + roster_.file
                                                  : fmt::format("this student may be line {} of {}",
                                                                joined(lines, " or "), roster_.file);
    }
    addAbsent();
    return strangers;
  }

 private:
  std::vector<Author*> matchById() {
    std::vector<std::string> keys;
    for (const Author& author : authors_) keys.push_back(author.student.key);
    const std::size_t prefix = sharedPrefix(keys, "-_").size();
    std::vector<Author*> rest;
    for (Author& author : authors_) {
      const RowSet rows = index_.identified(author, author.student.key.substr(prefix));
      const RowSet sure = index_.confirmed(author, rows);
      if (sure.size() == 1) {
        idsAreShared_ = idsAreShared_ || !author.student.id.empty();
        take(author, *sure.begin());
      } else {
        if (!rows.empty() && !author.idIsOfSite) possible_[&author] = rows;
        hasSiteIds_ = hasSiteIds_ || author.idIsOfSite;
        rest.push_back(&author);
      }
    }
    if (idsAreShared_) std::erase_if(rest, [&](Author* author) { return takeUnderOtherName(*author); });
    return rest;
  }

  /// Where the roster has the site's ids, a name that it lacks is only a nickname or another spelling.
  bool takeUnderOtherName(Author& author) {
    const RowSet rows = index_.identified(author, "");
    if (!author.idIsOfSite || rows.size() != 1 || taken_.contains(*rows.begin()) ||
        !index_.named(author).empty())
      return false;
    take(author, *rows.begin());
    return true;
  }

  std::vector<Author*> matchByName(const std::vector<Author*>& authors) {
    std::map<std::size_t, int> wanted;
    for (const Author* author : authors) {
      for (const std::size_t row : index_.named(*author)) ++wanted[row];
    }
    std::vector<Author*> rest;
    for (Author* author : authors) {
      const RowSet rows = index_.named(*author);
      const std::size_t row = rows.empty() ? 0 : *rows.begin();
      const bool hasOtherId = idsAreShared_ && !author->student.id.empty() && !firstIdOf(row).empty();
      if (rows.size() == 1 && wanted[row] == 1 && !taken_.contains(row) && !hasOtherId) {
        possible_.erase(author);
        take(*author, row);
      } else {
        if (!rows.empty()) possible_[author].insert(rows.begin(), rows.end());
        rest.push_back(author);
      }
    }
    return rest;
  }

  void take(Author& author, std::size_t row) {
    taken_.insert(row);
    const RosterRow& listed = roster_.rows[row];
    for (std::size_t column = 0; column < listed.ids.size(); ++column) {
      if (comparableId(listed.ids[column]) == comparableId(author.student.key)) keyColumn_ = column;
    }
    author.identity = fmt::format("roster/{}", row);
    if (!listed.name.empty()) author.student.name = listed.name;
    if (author.student.id.empty()) author.student.id = idToGive(row);
  }

  std::string firstIdOf(std::size_t row) const {
    const std::vector<std::string>& ids = roster_.rows[row].ids;
    const auto id = std::ranges::find_if_not(ids, &std::string::empty);
    if (id == ids.end()) return "";
    return participantNumber(*id).empty() ? *id : participantNumber(*id);
  }

  /// The ids of one class are all of one kind, or a gradebook could take one student for another.
  std::string idToGive(std::size_t row) const { return hasSiteIds_ && !idsAreShared_ ? "" : firstIdOf(row); }

  void addAbsent() {
    std::map<std::size_t, std::string> doubts;
    for (const auto& [author, rows] : possible_) {
      for (const std::size_t row : rows)
        doubts[row] = "may be the student " + printableLine(author->student.key);
    }
    for (std::size_t row = 0; row < roster_.rows.size(); ++row) {
      if (taken_.contains(row)) continue;
      const RosterRow& listed = roster_.rows[row];
      std::string key = keyColumn_ ? listed.ids[*keyColumn_] : "";
      if (key.empty()) key = listed.name.empty() ? firstIdOf(row) : listed.name;
      const std::string doubt =
          doubts.contains(row) ? fmt::format("{}:{}: {}", roster_.file, listed.line, doubts[row]) : "";
      authors_.push_back({.student = {key, listed.name, idToGive(row)},
                          .identity = fmt::format("roster/{}", row),
                          .doubt = doubt});
    }
  }

  const Roster& roster_;
  const RosterIndex index_;
  std::vector<Author>& authors_;
  RowSet taken_;
  std::map<const Author*, RowSet> possible_;
  bool idsAreShared_ = false;  ///< Whether the authors' ids are of a kind that the roster has.
  bool hasSiteIds_ = false;
  std::optional<std::size_t> keyColumn_;
};

}  // namespace

std::map<std::string, std::string> applyRoster(const Roster& roster, std::vector<Author>& authors) {
  std::map<std::string, std::string> strangers = RosterMatcher(roster, authors).run();
  authors = mergedAuthors(std::move(authors));
  return strangers;
}

}  // namespace judge::intake
