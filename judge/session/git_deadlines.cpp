#include "session/git_deadlines.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "course/deadlines.hpp"
#include "report/wording.hpp"
#include "session/served_course.hpp"

namespace judge::session {
namespace {

/// A person and a digest on each line.
const std::string kDeadlinesSetting = "deadlines";

std::map<std::string, std::string> notedDeadlines(const std::string& assignment, const store::Store& store) {
  std::map<std::string, std::string> noted;
  for (const std::string& line : splitLines(store.marking().setting(assignment, kDeadlinesSetting))) {
    const std::vector<std::string> words = splitWords(line);
    noted[words.at(0)] = words.at(1);
  }
  return noted;
}

}  // namespace

void noteDeadlines(const course::Assignment& assignment,
                   const std::map<std::int64_t, course::StudentOverrides>& terms, store::Store& store) {
  std::map<std::string, std::string> noted = notedDeadlines(assignment.name(), store);
  for (const auto& [person, own] : terms)
    noted[std::to_string(person)] = course::digestOfDeadline(assignment, own);
  std::string lines;
  for (const auto& [person, digest] : noted) lines += fmt::format("{} {}\n", person, digest);
  store.marking().setSetting(assignment.name(), kDeadlinesSetting, lines);
}

std::vector<std::string> studentsToPullAgain(const course::AttemptPolicy& policy, const store::Store& store) {
  std::map<std::string, std::string> noted = notedDeadlines(policy.assignment().name(), store);
  std::vector<std::string> keys;
  if (noted.empty()) return keys;
  const auto isCommit = [](const Attempt& each) { return !each.time.commit.empty(); };
  for (const auto& [person, attempts] : classOf(store, policy)) {
    const std::string now =
        course::digestOfDeadline(policy.assignment(), policy.overridesOf(person.student.key));
    if (now != course::kOnlyNewest && now != noted[std::to_string(person.id)] &&
        std::ranges::any_of(attempts, isCommit))
      keys.push_back(person.student.key);
  }
  return keys;
}

void requireSameDeadlines(const course::AttemptPolicy& policy, const store::Store& store) {
  const std::vector<std::string> keys = studentsToPullAgain(policy, store);
  if (keys.empty()) return;
  throw OperatorError(
      "{}: a deadline has changed, so other commits may count now; pull again for {}\n"
      "A pull of a folder knows only the extensions in this file. Excuse those who have left",
      policy.assignment().file, report::someOf(keys));
}

}  // namespace judge::session
