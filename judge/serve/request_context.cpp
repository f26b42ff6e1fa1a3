#include "serve/request_context.hpp"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <charconv>

#include "base/text.hpp"
#include "report/mark_html.hpp"
#include "report/student_view.hpp"
#include "report/submission_html.hpp"
#include "report/wording.hpp"

namespace judge::serve {
namespace {

std::int64_t idIn(const std::string& text) {
  std::int64_t id = 0;
  return std::from_chars(text.data(), text.data() + text.size(), id).ptr == text.data() + text.size() ? id
                                                                                                      : 0;
}

}  // namespace

bool RequestContext::maySee(const course::Assignment& assignment) const {
  return caller.isTeacher() || !assignment.opens || assignment.opens->seconds <= secondsNow();
}

bool RequestContext::maySee(const course::Assignment& assignment, const std::string& problem) const {
  // An assignment that merely takes every problem does not open those that another names and has yet to open.
  bool isHeldBack = false;
  bool isOpened = false;
  for (const auto& other : rules->policies) {
    if (other->assignment().namesProblems && other->assignment().has(problem))
      (maySee(other->assignment()) ? isOpened : isHeldBack) = true;
  }
  return maySee(assignment) && assignment.has(problem) && (isOpened || !isHeldBack);
}

const course::AttemptPolicy& RequestContext::policy(const std::string& assignment) const {
  for (const auto& each : rules->policies) {
    if (each->assignment().name() == assignment && maySee(each->assignment())) return *each;
  }
  refuseAsMissing();
}

const package::Problem& RequestContext::problem(const course::AttemptPolicy& policy,
                                                const std::string& name) const {
  if (!maySee(policy.assignment(), name)) refuseAsMissing();
  return rules->snapshot->problem(name);
}

Attempt RequestContext::attempt(const std::string& id) const {
  const std::optional<Attempt> found = service.store.attempt(idIn(id));
  if (!found || (caller.student && std::ranges::count(found->owners, caller.student->id) == 0))
    refuseAsMissing();
  return *found;
}

Person RequestContext::person(const std::string& id) const {
  const std::optional<Person> found = service.accounts.withId(idIn(id));
  if (!found) refuseAsMissing();
  return *found;
}

Verdict RequestContext::verdictOf(const Attempt& attempt) const {
  Verdict verdict = session::storedVerdictOf(service.store, attempt);
  verdict.student =
      (caller.student ? caller.student : service.accounts.withId(attempt.person)).value().student.key;
  for (Annotation& annotation : verdict.annotations)
    annotation.text = report::translatedText(annotation, language);
  return caller.isTeacher() ? verdict : report::studentView(verdict);
}

std::int64_t RequestContext::handIn(const course::AttemptPolicy& policy, const std::string& problem,
                                    const SourceFiles& files) const {
  return service.handIn(
      {.person = caller.student.value().id, .problem = problem, .time = {.received = request.began}}, policy,
      files);
}

HttpResponse RequestContext::page(const std::string& name, const std::string& title,
                                  report::PageData& data) const {
  const std::string body = data.text("key", caller.formKey)
                               .flag("teacher", caller.isTeacher())
                               .render("serve/" + name + ".html", language);
  report::PageData frame;
  frame.text("title", title)
      .text("name", caller.student ? shownName(caller.student->student) : "")
      .flag("teacher", caller.isTeacher());
  // The pages allow no inline style, so the script numbers the lines of an excerpt.
  frame.markup("body", replaced(body, "\" style=\"counter-reset:line ", "\" data-lines-before=\""));
  return framedPage(frame, language);
}

std::string RequestContext::resultHtml(const Attempt& attempt) const {
  report::PageData page;
  if (const std::optional<AttemptResult>& result = attempt.result) {
    const std::string_view meaning = report::meaningOf(result->verdict, result->score, result->maxScore);
    page.markup("result", report::styleOf(result->verdict, meaning))
        .markup("meaning", report::translatedPhrase(meaning, language))
        .text("score", result->score ? report::scoreText(result->score, result->maxScore) : "");
  }
  return page.flag("graded", attempt.result.has_value())
      .text("address", attemptPath(attempt.id))
      .render("serve/result.html", language);
}

std::string RequestContext::attemptsHtml(const course::AttemptPolicy& policy, const Person& person,
                                         const std::vector<Attempt>& attempts,
                                         const std::string& problem) const {
  const std::string& student = person.student.key;
  const course::Standing standing = policy.standingOf(student, attempts);
  report::PageData table;
  table.flag("all_problems", problem.empty());
  for (const Attempt& attempt : boost::adaptors::reverse(attempts)) {
    if (attempt.assignment != policy.assignment().name() || (!problem.empty() && attempt.problem != problem))
      continue;
    const auto counted = standing.counted.find(attempt.problem);
    report::PageData& row = table.item("attempts");
    row.text("time", policy.assignment().clock.text({attempt.time.received}))
        .text("problem", attempt.problem)
        .markup("result", resultHtml(attempt));
    row.text("by", attempt.person == person.id
                       ? ""
                       : shownName(service.accounts.withId(attempt.person).value().student));
    row.flag("counts", counted != standing.counted.end() && counted->second.id == attempt.id);
    row.flag("late", policy.isLate(student, attempt));
  }
  return table.render("serve/attempts.html", language);
}

std::string RequestContext::markHtml(const course::Assignment& assignment, Mark mark) const {
  std::erase_if(mark.items, [&](const MarkItem& item) {
    return item.by != MarkItem::By::Manual && !maySee(assignment, item.item);
  });
  return report::markHtml(
      mark, language, [&](const std::string& problem) { return problemPath(assignment.name(), problem); });
}

HttpResponse framedPage(report::PageData& frame, const std::string& language) {
  return {.body = frame.text("language", language)
                      .flag("english", language == report::kEnglish)
                      .render("serve/frame.html", language)};
}

HttpResponse redirectTo(const std::string& path) {
  return {.status = 303, .headers = {{"Location", path}}};
}

HttpResponse download(const std::string& name, const std::string& type, std::string bytes) {
  return {.type = type,
          .body = std::move(bytes),
          .headers = {{"Content-Disposition", "attachment; filename*=UTF-8''" + urlPart(name)}}};
}

std::string problemPath(const std::string& assignment, const std::string& problem) {
  return "/problems/" + urlPart(assignment) + "/" + urlPart(problem);
}

std::string attemptPath(std::int64_t id) {
  return fmt::format("/attempts/{}", id);
}

std::string studentPath(std::int64_t person) {
  return fmt::format("/teacher/students/{}", person);
}

std::string shownName(const Student& student) {
  return student.name.empty() ? student.key : student.name;
}

}  // namespace judge::serve
