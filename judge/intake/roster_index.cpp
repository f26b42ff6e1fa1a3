#include "intake/roster_index.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace judge::intake {
namespace {

/// "Given Family", "Family, Given" and Canvas's "familygiven" have a spelling in common.
std::set<std::string> spellingsOf(const std::string& name) {
  std::vector<std::string> parts = namePartsOf(name);
  std::set<std::string> spellings;
  for (std::size_t turn = 0; turn < parts.size(); ++turn) {
    spellings.insert(joined(parts, ""));
    std::rotate(parts.begin(), parts.begin() + 1, parts.end());
  }
  return spellings;
}

RowSet rowsAt(const std::map<std::string, RowSet>& index, const std::string& key) {
  const auto found = index.find(key);
  return found == index.end() || key.empty() ? RowSet() : found->second;
}

}  // namespace

std::string comparableId(const std::string& id) {
  const std::string folded = foldedText(id);
  return folded.substr(std::min(folded.find_first_not_of('0'), folded.size()));
}

std::string participantNumber(const std::string& cell) {
  static const Pattern participant(R"(\A(?:[^0-9@]+[ /][^0-9@]*|\P{ASCII}+)([0-9]+)\z)");
  const auto match = participant.find(cell);
  return match ? match->groups[1] : "";
}

RosterIndex::RosterIndex(const Roster& roster) : rows_(roster.rows) {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (const std::string& spelling : spellingsOf(rows_[row].name)) byName_[spelling].insert(row);
    for (const std::string& id : rows_[row].ids) {
      byId_[comparableId(id)].insert(row);
      byId_[comparableId(id.substr(0, id.find('@')))].insert(row);
      byParticipant_[participantNumber(id)].insert(row);
    }
  }
}

RowSet RosterIndex::named(const Author& author) const {
  RowSet rows;
  for (const std::string& spelling : spellingsOf(author.student.name)) rows.merge(rowsAt(byName_, spelling));
  return rows;
}

RowSet RosterIndex::identified(const Author& author, const std::string& login) const {
  RowSet rows = rowsAt(byId_, comparableId(author.student.id));
  if (author.idIsOfSite) rows.merge(rowsAt(byParticipant_, author.student.id));
  if (rows.empty() && !author.idIsOfSite) rows = rowsAt(byId_, comparableId(author.student.key));
  if (rows.empty() && !author.idIsOfSite) rows = rowsAt(byId_, comparableId(login));
  return rows;
}

RowSet RosterIndex::confirmed(const Author& author, RowSet rows) const {
  const RowSet namesakes = named(author);
  const bool needsName = !namesakes.empty() || (author.idIsOfSite && !author.student.name.empty());
  std::erase_if(rows, [&](std::size_t row) {
    return needsName && !rows_[row].name.empty() && !namesakes.contains(row);
  });
  return rows;
}

}  // namespace judge::intake
