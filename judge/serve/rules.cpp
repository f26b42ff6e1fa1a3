#include "serve/rules.hpp"

#include "course/remarks.hpp"
#include "session/served_course.hpp"

namespace judge::serve {

const course::AttemptPolicy* Rules::policyOf(const std::string& assignment) const {
  for (const auto& policy : policies) {
    if (policy->assignment().name() == assignment) return policy.get();
  }
  return nullptr;
}

void Rules::replace(const course::AttemptPolicy& changed) {
  for (auto& policy : policies) {
    if (policy->assignment().name() == changed.assignment().name())
      policy = std::make_shared<course::AttemptPolicy>(changed);
  }
  if (term) setTerm(term->with(changed));
}

void Rules::setTerm(session::TermRecord::Shared record) {
  term = std::move(record);
  for (auto& policy : policies)
    policy = std::make_shared<course::AttemptPolicy>(session::withFreeDays(*policy, term));
}

std::shared_ptr<const Rules> rulesFor(const std::shared_ptr<CourseSnapshot>& snapshot, store::Store& store,
                                      session::Status& status) {
  enrol(store, snapshot->enrolment(), status);
  if (store.addedAssignments() != snapshot->addedFiles()) store.setAddedAssignments(snapshot->addedFiles());
  session::followRenames(store, snapshot->session, snapshot->assignments());
  for (const course::Assignment& assignment : snapshot->assignments()) {
    for (const RubricEdit& edit :
         course::editsOvertaken(assignment, store.marking().rubricEditsAt(assignment.name())))
      store.marking().add(edit);
  }
  std::vector<course::AttemptPolicy> policies;
  for (const course::Assignment& assignment : snapshot->assignments())
    policies.push_back(session::servedPolicyOf(store, snapshot->session, assignment));
  Rules rules{snapshot, {}, session::TermRecord::ofDataFolder(snapshot->session, store, policies)};
  session::TermRecord::remember(rules.term, store.marking());
  for (const std::string& name : rules.term ? rules.term->ungraded() : std::vector<std::string>())
    status.warn(fmt::format(
        "students see free late days as set aside for '{}', whose work is not graded; serve it too", name));
  for (course::AttemptPolicy& policy : policies)
    rules.policies.push_back(
        std::make_shared<course::AttemptPolicy>(session::withFreeDays(std::move(policy), rules.term)));
  return std::make_shared<const Rules>(std::move(rules));
}

}  // namespace judge::serve
