#include "session/git_deadlines.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "course/deadlines.hpp"

namespace judge::session {
namespace {

const std::string kDeadlinesSetting = "deadlines";

/// A folder of clones is read without the record, so pulling it again would follow no stored extension.
std::string deadlinesOfPull(const course::Assignment& assignment, const store::Store& store) {
  return course::digestOfDeadlines(
      assignment, assignment.git.empty() ? std::vector<Decision>() : store.decisionsAt(assignment.name()));
}

}  // namespace

void noteDeadlines(const course::Assignment& assignment, store::Store& store) {
  const auto isCommit = [](const Attempt& each) { return !each.time.commit.empty(); };
  const bool hasCommits = std::ranges::any_of(store.attemptsAt(assignment.name()), isCommit);
  store.marking().setSetting(assignment.name(), kDeadlinesSetting,
                             hasCommits ? deadlinesOfPull(assignment, store) : "");
}

bool deadlinesHaveMoved(const course::Assignment& assignment, const store::Store& store) {
  const std::string noted = store.marking().setting(assignment.name(), kDeadlinesSetting);
  return !noted.empty() && noted != deadlinesOfPull(assignment, store);
}

void requireSameDeadlines(const course::Assignment& assignment, const store::Store& store) {
  if (deadlinesHaveMoved(assignment, store))
    throw OperatorError(
        "{}: a deadline or a 'handed_in' has changed, so other commits may count now; pull again",
        assignment.file);
}

}  // namespace judge::session
