#include "session/site_place.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "course/attempt_policy.hpp"
#include "lms/site.hpp"
#include "session/served_course.hpp"

namespace judge::session {
namespace {

const std::string kSiteSetting = "site";
const std::string kIntakeSetting = "intake";

/// Each would take the other's marks on the site for its own, and replace them.
void refuseSharedAddress(const course::Assignment& assignment, const std::string& address,
                         const store::Store& store) {
  for (const std::string& other : store.marking().assignmentsWith(kSiteSetting, address)) {
    if (other == assignment.name() || (assignment.was == "new" && !hasFileBeside(other, assignment)))
      continue;
    throw OperatorError(
        "{0}: site: '{1}' was pulled from this address; give this assignment's own. If it was {1} that had "
        "the "
        "wrong one, correct that and pull it first",
        assignment.file.string(), other);
  }
}

bool isMarkedByHand(const std::string& assignment, const store::Store& store) {
  return !course::decisionsInForce(store.decisionsAt(assignment)).empty() ||
         !store.marking().remarksAt(assignment).empty();
}

std::string digestOfIntakeRules(const Session& session) {
  std::set<std::string> rules;
  for (const package::Problem& problem : session.problems) {
    rules.insert(fmt::format("problem {} {} {}", problem.name, joined(problem.rules.submit, "\n"),
                             joined(session.specOf(problem.name).sourceExtensions, " ")));
  }
  for (const course::Assignment::Exception& each : session.assignment.students) {
    for (const auto& [problem, file] : each.files)
      rules.insert(fmt::format("file {}\n{}\n{}", each.who, problem, file));
  }
  FieldHasher hasher;
  for (const std::string& rule : rules) hasher.add("rule", rule);
  return hasher.finish();
}

}  // namespace

std::string tieToSite(const course::Assignment& assignment, store::Store& store) {
  const std::string name = assignment.name();
  const lms::SiteAddress now(assignment.site);
  refuseSharedAddress(assignment, now.text(), store);
  const std::string earlier = store.marking().setting(name, kSiteSetting);
  store.marking().setSetting(name, kSiteSetting, now.text());
  if (earlier.empty() || !assignment.git.empty()) return "";
  // A site that moves, and a school's test copy of it, keep their numbers.
  const lms::SiteAddress old(earlier);
  if (old.course == now.course && old.assignment == now.assignment) return "";
  if (isMarkedByHand(name, store)) {
    throw OperatorError(
        "{}: site: you have marked the work from {}, and those marks would go to other work; give another "
        "assignment a file of its own",
        assignment.file.string(), earlier);
  }
  for (const Attempt& attempt : store.attemptsAt(name)) {
    if (!attempt.origin.empty()) store.downloads().withdraw(attempt.id);
  }
  store.downloads().forgetNamedParticipants(name);
  return fmt::format("'site' has changed, so the work from {} no longer counts", earlier);
}

void noteIntakeRules(const Session& session, store::Store& store) {
  store.marking().setSetting(session.assignment.name(), kIntakeSetting, digestOfIntakeRules(session));
}

void requireSameIntakeRules(const Session& session, const store::Store& store) {
  const std::string noted = store.marking().setting(session.assignment.name(), kIntakeSetting);
  if (noted.empty() || noted == digestOfIntakeRules(session)) return;
  throw OperatorError(
      "{}: its problems, or the files that count for them, may have changed since the last pull; pull again",
      session.assignment.file.string());
}

void checkIntakeRules(const Session& session, const store::Store& store) try {
  requireSameIntakeRules(session, store);
} catch (const OperatorError& change) {
  std::set<std::string> worked;
  for (const Attempt& attempt : store.attemptsAt(session.assignment.name())) worked.insert(attempt.problem);
  const auto hasWork = [&](const package::Problem& problem) { return worked.contains(problem.name); };
  if (!std::ranges::all_of(session.problems, hasWork)) throw;
  session.status.warn(change.what());
}

}  // namespace judge::session
