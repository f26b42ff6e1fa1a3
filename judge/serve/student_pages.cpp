// A student's home page, and the page of an attempt.
#include <algorithm>

#include "report/submission_html.hpp"
#include "report/wording.hpp"
#include "serve/editor_files.hpp"
#include "serve/student_views.hpp"

namespace judge::serve {
namespace {

void addProblemTiles(report::PageData& card, const RequestContext& context,
                     const course::Assignment& assignment, const course::Standing& standing,
                     const std::vector<Attempt>& attempts) {
  for (const course::Assignment::Item& item : assignment.items) {
    if (item.isManual || !context.maySee(assignment, item.name)) continue;
    report::PageData& tile = card.item("problems");
    tile.text("name", titleOfProblem(context, assignment.name(), item.name))
        .text("address", problemPath(assignment.name(), item.name))
        .text("worth", item.points ? report::decimalText(*item.points) : "");
    const auto last = std::find_if(attempts.rbegin(), attempts.rend(), [&](const Attempt& attempt) {
      return attempt.assignment == assignment.name() && attempt.problem == item.name;
    });
    if (last == attempts.rend()) continue;
    const auto counted = standing.counted.find(item.name);
    tile.number("count", numberOfAttempt(*last, attempts))
        .markup("result", context.resultHtml(counted != standing.counted.end() ? counted->second : *last));
  }
}

HttpResponse homePage(RequestContext& context) {
  if (context.caller.staff) return redirectTo(context.caller.isTeacher() ? "/teacher" : "/marking");
  const Person& person = *context.caller.student;
  const std::vector<Attempt> attempts = context.attemptsOf(person);
  report::PageData page;
  for (const auto& policy : context.rules->policies) {
    const course::Assignment& assignment = policy->assignment();
    if (!context.maySee(assignment)) continue;
    const course::StudentTerms terms = context.termsOf(*policy, person);
    const course::Standing standing = context.standingOf(*policy, person, attempts);
    const Mark& mark = standing.mark;
    report::PageData& card = page.item("assignments");
    card.text("title", assignment.title.empty() ? assignment.name() : assignment.title)
        .markup("terms", termsHtml(context, terms, person, false))
        .markup("cost", costHtml(context, *policy, person));
    card.markup("mark", mark.isHeld ? "" : context.markHtml(assignment, mark))
        .text("total", mark.total ? report::scoreText(mark.total, mark.maxTotal) : "");
    const auto hasComment = [](const MarkItem& item) { return !item.comment.empty(); };
    card.flag("unfolded",
              mark.lateDays > 0 || !mark.awaitsDays.empty() || std::ranges::any_of(mark.items, hasComment));
    card.text("marks", terms.seesMarks() ? "/marks/" + urlPart(assignment.name()) : "");
    addProblemTiles(card, context, assignment, standing, attempts);
  }
  page.markup("free_days", freeDaysHtml(context, person));
  page.flag("waits", std::ranges::any_of(attempts, [](const Attempt& attempt) { return !attempt.result; }));
  return context.page("home", "", page, {"student.css"});
}

/// The attempt that a request for /attempts/ID is about, as the caller may know it.
struct ShownAttempt {
  // The progress comes first, as the attempt may just have got its result.
  explicit ShownAttempt(const RequestContext& context)
      : progress(context.progressOf(context.attempt(context.form.path[1]))),
        attempt(context.attempt(context.form.path[1])),
        policy(context.policy(attempt.assignment)),
        person(context.caller.student.value_or(context.service.accounts.withId(attempt.person).value())),
        attempts(context.attemptsOf(person)),
        standing(context.standingOf(policy, person, attempts)),
        verdict(attempt.result ? context.verdictOf(attempt) : Verdict()) {}

  bool waits() const { return progress.state != Progress::State::Done || progress.awaitsExplanation; }

  std::vector<Remark> remarks() const {
    std::vector<Remark> own;
    for (const MarkItem& item : standing.mark.items) {
      std::ranges::copy_if(item.remarks, std::back_inserter(own),
                           [&](const Remark& remark) { return remark.attempt == attempt.id; });
    }
    return own;
  }

  report::PageData pageData(const RequestContext& context) const {
    report::PageData page;
    page.number("id", attempt.id).number("number", numberOfAttempt(attempt, attempts));
    page.text("time", timeOf(attempt, policy.assignment()))
        .flag("late", policy.isLate(person.student.key, attempt));
    page.flag("queued", progress.state == Progress::State::Queued).number("place", progress.ahead + 1);
    page.flag("running", progress.state == Progress::State::Running)
        .flag("explaining", progress.awaitsExplanation)
        .flag("waits", waits());
    if (!attempt.result) return page;
    return page.markup("result", context.resultHtml(attempt))
        .markup("counting", countingHtml(context, policy, standing, attempt))
        .markup("verdict", verdictViewHtml(verdict, context.language));
  }

  Progress progress;
  Attempt attempt;
  const course::AttemptPolicy& policy;
  Person person;
  std::vector<Attempt> attempts;
  course::Standing standing;
  Verdict verdict;
};

HttpResponse attemptPage(RequestContext& context) {
  const ShownAttempt shown(context);
  const Attempt& attempt = shown.attempt;
  const std::string title = titleOfProblem(context, attempt.assignment, attempt.problem);
  report::PageData page = shown.pageData(context);
  page.text("problem", title).text("address", problemPath(attempt.assignment, attempt.problem));
  page.text("student", shownName(shown.person.student)).text("student_address", studentPath(shown.person.id));
  page.markup("attempts", context.attemptsHtml(shown.policy, shown.person, shown.attempts, attempt.problem));
  page.markup("sources", report::withRemarksOnLines(report::sourcesHtml(shown.verdict), shown.remarks(),
                                                    context.language));
  return context.page("attempt", title, page, {"student.css"});
}

/// The same for the workspace.
HttpResponse attemptResult(RequestContext& context) {
  const ShownAttempt shown(context);
  return scriptReply(
      {{"waits", shown.waits()},
       {"html", shown.pageData(context).render("serve/workspace_attempt.html", context.language)},
       {"notes", lineNotesJson(shown.verdict, shown.remarks(), context.language)}});
}

}  // namespace

Routes studentRoutes() {
  Routes routes{{"GET", {}, For::Everyone, homePage},
                {"GET", {"attempts", "*"}, For::StudentsAndTeachers, attemptPage},
                {"GET", {"attempts", "*", "result"}, For::StudentsAndTeachers, attemptResult}};
  for (const auto more : {workspaceRoutes, draftRoutes})
    std::ranges::move(more(), std::back_inserter(routes));
  return routes;
}

}  // namespace judge::serve
