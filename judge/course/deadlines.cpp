#include "course/deadlines.hpp"

#include <set>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "course/marking.hpp"

namespace judge::course {

bool goesByWallClock(const Assignment& assignment, const StudentOverrides& terms) {
  const std::optional<Moment> due = deadlineOf(assignment, terms);
  return due && !due->hasOffset && (assignment.clock.zone().empty() || assignment.isZoneAssumed);
}

std::string digestOfDeadline(const Assignment& assignment, const StudentOverrides& terms) {
  const std::optional<Moment> due = deadlineOf(assignment, terms);
  if (!due || terms.handedIn || terms.isExcused) return kOnlyNewest;
  return fmt::format("{}+{}{}", due->seconds, assignment.late ? assignment.late->graceMinutes : 0,
                     goesByWallClock(assignment, terms) ? "-wall" : "");
}

std::string digestOfDeadlines(const Assignment& assignment) {
  const std::string usual = digestOfDeadline(assignment, {});
  std::set<std::string> all{usual};
  for (const Assignment::Exception& each : assignment.students) {
    const std::string own = digestOfDeadline(
        assignment, {.due = each.due, .handedIn = each.handedIn, .isExcused = each.isExcused});
    if (own != usual) all.insert(own + " " + each.who);
  }
  return sha256(joined({all.begin(), all.end()}, "\n"));
}

}  // namespace judge::course
