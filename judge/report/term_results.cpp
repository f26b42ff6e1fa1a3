#include "report/term_results.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "report/results_folder.hpp"

namespace judge::report {

StoredTotals readResults(const fs::path& path, bool needsClaims) {
  std::error_code unreadable;
  const fs::path file = fs::is_directory(path, unreadable) ? path / ResultsFolder::kSummary : path;
  StoredTotals stored = readStoredTotals(file);
  if (needsClaims && stored.name.empty() && stored.hasDeadline) {
    throw OperatorError("{}: is from an earlier release, and says nothing of free late days; grade it again",
                        file.string());
  }
  stored.file = fs::canonical(file);
  if (stored.name.empty()) stored.name = stored.file.parent_path().filename();
  if (stored.title.empty()) stored.title = stored.name;
  return stored;
}

void widenClaim(DayClaim& open, const DayClaim& claim) {
  if (claim.reach == 0) return;
  open.due = open.reach == 0 ? claim.due : std::min(open.due, claim.due);
  open.reach = std::max(open.reach, claim.reach);
}

TermResults::TermResults(std::vector<StoredTotals> assignments) : assignments_(std::move(assignments)) {
  std::vector<std::vector<Student>> classes;
  for (const StoredTotals& stored : assignments_) {
    classes.push_back(stored.students);
    ofAnyInDoubt_.push_back({stored.name});
  }
  attendees_ = people::attendeesOf(classes);
  for (const people::Attendee& person : attendees_) {
    for (const auto& [index, place] : person.places) {
      if (person.isInDoubt) widenClaim(ofAnyInDoubt_[index], assignments_[index].entries[place].claim);
    }
  }
}

std::vector<DayClaim> TermResults::claimsOf(const people::Attendee& person) const {
  std::vector<DayClaim> claims;
  for (std::size_t i = 0; i < assignments_.size(); ++i) {
    const auto place = person.places.find(i);
    if (place == person.places.end() && !person.isInDoubt) continue;
    const DayClaim& claim =
        place == person.places.end() ? ofAnyInDoubt_[i] : assignments_[i].entries[place->second].claim;
    if (claim.reach > 0) claims.emplace_back(claim).assignment = assignments_[i].name;
  }
  return claims;
}

}  // namespace judge::report
