#pragma once

#include "people/term.hpp"
#include "report/summary_json.hpp"

namespace judge::report {

/// `path` is a results folder or its summary.json. Results that name no assignment are called as their
/// folder is. With `needsClaims`, those of a release that wrote none are an OperatorError.
StoredTotals readResults(const fs::path& path, bool needsClaims);

/// Several assignments' results, with everybody followed from one to the next.
class TermResults {
 public:
  explicit TermResults(std::vector<StoredTotals> assignments);

  const std::vector<StoredTotals>& assignments() const { return assignments_; }
  /// Their places are by the order of assignments().
  const std::vector<people::Attendee>& attendees() const { return attendees_; }
  /// Those that can spend a free late day. Where the person is missing but may be another row's student, the
  /// claim is as open as that.
  std::vector<DayClaim> claimsOf(const people::Attendee& person) const;

 private:
  std::vector<StoredTotals> assignments_;
  std::vector<people::Attendee> attendees_;
  std::vector<DayClaim> ofAnyInDoubt_;  ///< One for each assignment.
};

/// Makes `open` as early and as large as it must be to stand for `claim` too.
void widenClaim(DayClaim& open, const DayClaim& claim);

}  // namespace judge::report
