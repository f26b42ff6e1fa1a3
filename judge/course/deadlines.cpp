#include "course/deadlines.hpp"

#include <set>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace judge::course {

std::string digestOfDeadlines(const Assignment& assignment, const std::vector<Decision>& decisions) {
  std::set<std::string> facts{fmt::format("grace {}", assignment.late ? assignment.late->graceMinutes : 0)};
  const auto add = [&](const std::string& what, const std::optional<Moment>& moment) {
    if (moment) facts.insert(fmt::format("{} {}", moment->seconds, what));
  };
  add("due", assignment.due);
  for (const Assignment::Exception& each : assignment.students) {
    add("due for " + each.who, each.due);
    add("handed in by " + each.who, each.handedIn);
  }
  for (const Decision& each : decisionsInForce(decisions)) {
    if (each.kind == Decision::Kind::Extension) facts.insert(fmt::format("extension {}", each.id));
  }
  FieldHasher hasher;
  for (const std::string& fact : facts) hasher.add("fact", fact);
  return hasher.finish();
}

}  // namespace judge::course
