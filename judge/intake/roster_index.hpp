#pragma once

#include "intake/roster.hpp"

namespace judge::intake {

using RowSet = std::set<std::size_t>;

/// Finds the rows of a roster that may be an author's.
class RosterIndex {
 public:
  explicit RosterIndex(const Roster& roster);

  RowSet named(const Author& author) const;

  /// `login` is the key without what all keys begin with, as the clones of one assignment do.
  RowSet identified(const Author& author, const std::string& login) const;

  /// An id is not believed against the name: students mistype theirs, and a site's may be anyone's here.
  RowSet confirmed(const Author& author, RowSet rows) const;

 private:
  const std::vector<RosterRow>& rows_;
  std::map<std::string, RowSet> byId_;
  std::map<std::string, RowSet> byParticipant_;
  std::map<std::string, RowSet> byName_;
};

/// Without letter case, and without the leading zeros that a spreadsheet drops.
std::string comparableId(const std::string& id);

/// "Participant 5512" is Moodle's id 5512. Empty for any other cell.
std::string participantNumber(const std::string& cell);

}  // namespace judge::intake
