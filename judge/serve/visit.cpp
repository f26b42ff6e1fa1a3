#include "serve/visit.hpp"

#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "report/mark_html.hpp"
#include "report/student_view.hpp"
#include "report/submission_html.hpp"
#include "report/wording.hpp"

namespace judge::serve {
namespace {

[[noreturn]] void refuseAsMissing() {
  throw HttpError(404, "there is no such page");
}

std::int64_t idIn(const std::string& text) {
  std::int64_t id = 0;
  return std::from_chars(text.data(), text.data() + text.size(), id).ptr == text.data() + text.size() ? id
                                                                                                      : 0;
}

}  // namespace

bool RequestContext::maySee(const Ledger& ledger) const {
  return caller.isTeacher() || !ledger.assignment.opens || ledger.assignment.opens->seconds <= secondsNow();
}

const Ledger& RequestContext::ledger(const std::string& name) const {
  const Ledger* found = rules->ledger(name);
  if (found == nullptr || !maySee(*found)) refuseAsMissing();
  return *found;
}

const package::Problem& RequestContext::problem(const Ledger& ledger, const std::string& name) const {
  if (!ledger.has(name)) refuseAsMissing();
  return rules->edition->problem(name);
}

Attempt RequestContext::attempt(const std::string& id) const {
  const std::optional<Attempt> found = room.attempt(idIn(id));
  if (!found || (caller.student && caller.student->id != found->account)) refuseAsMissing();
  return *found;
}

Account RequestContext::account(const std::string& id) const {
  const std::optional<Account> found = room.accounts.withId(idIn(id));
  if (!found) refuseAsMissing();
  return *found;
}

Verdict RequestContext::verdictOf(const Attempt& attempt) const {
  if (caller.isTeacher()) return room.verdictOf(attempt);
  Verdict shown = report::studentView(room.verdictOf(attempt));
  if (attempt.isUnreadable()) shown.message = attempt.mistake;
  return shown;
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
  const std::string_view meaning = report::meaningOf(attempt.result, attempt.score, attempt.maxScore);
  report::PageData result;
  result.flag("graded", !attempt.gradedBy.empty()).text("address", attemptPath(attempt.id));
  result.markup("result", report::styleOf(attempt.result, meaning))
      .markup("meaning", report::translatedPhrase(meaning, language));
  return result.text("score", attempt.score ? report::scoreText(attempt.score, attempt.maxScore) : "")
      .render("serve/result.html", language);
}

std::string RequestContext::attemptsHtml(const Ledger& ledger, const Account& account,
                                         const std::string& problem) const {
  std::vector<Attempt> attempts = room.attemptsOf(account.id);
  const Standing standing = ledger.standingOf(account, attempts);
  std::ranges::reverse(attempts);
  report::PageData table;
  table.flag("all_problems", problem.empty());
  for (const Attempt& attempt : attempts) {
    if (attempt.assignment != ledger.name() || (!problem.empty() && attempt.problem != problem)) continue;
    const auto counted = standing.counted.find(attempt.problem);
    report::PageData row;
    row.text("time", ledger.assignment.clock.text({attempt.received}))
        .text("problem", attempt.problem)
        .markup("result", resultHtml(attempt));
    row.flag("counts", counted != standing.counted.end() && counted->second.id == attempt.id);
    row.flag("late", standing.terms.due && attempt.received > standing.terms.due->seconds);
    table.item("attempts", std::move(row));
  }
  return table.render("serve/attempts.html", language);
}

std::string RequestContext::markHtml(const Ledger& ledger, const Standing& standing) const {
  std::string html = report::markHtml(ledger.resultsOf({standing}), 0, language);
  // A feedback page links to its own sections.
  for (const auto& problem : ledger.ownProblems)
    html = replaced(html, "\"#" + report::pageAddress({{"problem", problem.name}}) + "\"",
                    "\"" + problemPath(ledger.name(), problem.name) + "\"");
  return html;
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

std::string studentPath(std::int64_t account) {
  return fmt::format("/teacher/students/{}", account);
}

std::string shownName(const Student& student) {
  return student.name.empty() ? student.key : student.name;
}

}  // namespace judge::serve
