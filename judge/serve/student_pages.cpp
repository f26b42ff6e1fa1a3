#include <algorithm>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "report/submission_html.hpp"
#include "report/wording.hpp"
#include "serve/visit.hpp"

namespace judge::serve {
namespace {

std::string titleOf(const package::Problem& problem, const std::string& language) {
  for (const std::string& code : {language, report::kEnglish}) {
    if (problem.titles.contains(code)) return problem.titles.at(code);
  }
  return problem.name;
}

void addTerms(report::PageData& page, const course::Assignment& assignment,
              const std::optional<course::Moment>& due) {
  page.text("due", due ? assignment.clock.text(*due) : "").text("zone", assignment.clock.zone());
  page.flag("overdue", due && secondsNow() > due->seconds).flag("best", assignment.bestCounts);
  if (!due || !assignment.late) return;
  page.text("per_day",
            assignment.late->percentPerDay > 0 ? report::decimalText(assignment.late->percentPerDay) : "");
  if (assignment.late->maxDays) page.number("max_days", *assignment.late->maxDays);
}

/// Fills in the form as the student left it for their last run, or with the language of their choice.
void addForm(report::PageData& page, const RequestContext& visit, const package::Problem& problem) {
  std::optional<CustomRun> trial = visit.room.trialOf(*visit.caller.student);
  if (trial && trial->problem != problem.name) trial.reset();
  const bool wasPasted = trial && trial->files.size() == 1 && isUtf8(trial->files[0].text);
  const std::string chosen = wasPasted                                  ? extensionOf(trial->files[0].name)
                             : visit.form.cookies.contains("extension") ? visit.form.cookies.at("extension")
                                                                        : "";
  for (const build::Language* language : visit.rules->edition->languagesFor(problem)) {
    if (language->extensions.empty()) continue;
    report::PageData option;
    option.text("name", language->name)
        .text("extension", language->extensions[0])
        .flag("chosen", language->extensions[0] == chosen);
    page.item("languages", std::move(option));
  }
  page.text("files", joined(problem.rules.submit, ", ")).flag("may_try", grading::takesOwnInput(problem));
  if (!trial) return;
  page.text("code", wasPasted ? trial->files[0].text : "").text("input", trial->input);
  page.flag("trial_waits", !trial->isDone)
      .flag("trial_done", trial->isDone)
      .text("output", trial->output)
      .text("errors", trial->errors);
  page.text("ending", report::translatedMessage(trial->ending, visit.language));
}

SourceFiles filesSent(const RequestContext& visit, const package::Problem& problem) {
  if (!visit.form.uploads.empty()) return visit.form.uploads;
  const std::vector<std::string>& wanted = problem.rules.submit;
  const std::string code = withLineFeeds(visit.form["code"]);
  return {
      {wanted.size() == 1 ? fs::path(wanted[0]).filename().string() : problem.name + visit.form["extension"],
       trimmed(code).empty() ? "" : code}};
}

}  // namespace

HttpResponse homePage(RequestContext& visit) {
  if (visit.caller.isTeacher()) return redirectTo("/teacher");
  const std::vector<Attempt> attempts = visit.room.attemptsOf(visit.caller.student->id);
  report::PageData page;
  for (const Ledger& ledger : visit.rules->ledgers) {
    if (!visit.maySee(ledger)) continue;
    const Standing standing = ledger.standingOf(*visit.caller.student, attempts);
    report::PageData terms;
    addTerms(terms, ledger.assignment, standing.terms.due);
    report::PageData entry;
    entry.text("title", ledger.title())
        .markup("terms", terms.render("serve/terms.html", visit.language))
        .markup("mark", visit.markHtml(ledger, standing));
    page.item("assignments", std::move(entry));
  }
  page.flag("waits", std::ranges::any_of(attempts, &std::string::empty, &Attempt::gradedBy));
  return visit.page("home", "", page);
}

HttpResponse problemPage(RequestContext& visit) {
  const Ledger& ledger = visit.ledger(visit.form.path[1]);
  const package::Problem& problem = visit.problem(ledger, visit.form.path[2]);
  const std::string title = titleOf(problem, visit.language);
  report::PageData page;
  page.text("title", title)
      .text("assignment", ledger.title())
      .text("address", problemPath(ledger.name(), problem.name));
  page.markup("statement", visit.rules->edition->statementOf(problem, visit.language));
  page.flag("starter", !visit.rules->edition->starterZipOf(problem).empty());
  if (const std::optional<Account>& account = visit.caller.student) {
    const std::vector<Attempt> attempts = visit.room.attemptsOf(account->id);
    report::PageData terms;
    addTerms(terms, ledger.assignment, ledger.standingOf(*account, attempts).terms.due);
    page.markup("terms", terms.render("serve/terms.html", visit.language))
        .markup("attempts", visit.attemptsHtml(ledger, *account, problem.name));
    if (const int most = ledger.assignment.attempts; most > 0)
      page.number("most", most)
          .number("left", std::max(0, most - attemptsUsed(attempts, ledger, problem.name)));
    page.flag("waits", std::ranges::any_of(attempts, &std::string::empty, &Attempt::gradedBy));
    addForm(page, visit, problem);
  }
  return visit.page("problem", title, page);
}

HttpResponse starterFiles(RequestContext& visit) {
  const package::Problem& problem = visit.problem(visit.ledger(visit.form.path[1]), visit.form.path[2]);
  const std::string& zip = visit.rules->edition->starterZipOf(problem);
  if (zip.empty()) throw HttpError(404, "there is no such page");
  return download(problem.name + ".zip", "application/zip", zip);
}

HttpResponse postWork(RequestContext& visit) {
  const Ledger& ledger = visit.ledger(visit.form.path[1]);
  const package::Problem& problem = visit.problem(ledger, visit.form.path[2]);
  const Account& account = *visit.caller.student;
  const SourceFiles files = filesSent(visit, problem);
  HttpResponse next = redirectTo(problemPath(ledger.name(), problem.name) + "#run");
  if (visit.form["action"] != "run") {
    next = redirectTo(attemptPath(visit.room.handIn(account, ledger, problem.name, files, visit.language)));
  } else if (grading::takesOwnInput(problem)) {
    visit.room.startTrial(account, {problem.name, files, visit.form["input"]});
  }
  next.headers.emplace_back("Set-Cookie", fmt::format("extension={}; Path=/problems; SameSite=Lax; HttpOnly",
                                                      urlPart(shortened(visit.form["extension"], 20))));
  return next;
}

HttpResponse attemptPage(RequestContext& visit) {
  const Attempt attempt = visit.attempt(visit.form.path[1]);
  const Ledger& ledger = visit.ledger(attempt.assignment);
  const Progress progress = visit.room.progressOf(attempt);
  const Account account = visit.room.accounts.withId(attempt.account).value();
  report::PageData page;
  page.text("problem", attempt.problem).text("address", problemPath(attempt.assignment, attempt.problem));
  page.text("student", shownName(account.student)).text("student_address", studentPath(account.id));
  page.text("time", ledger.assignment.clock.text({attempt.received}))
      .markup("attempts", visit.attemptsHtml(ledger, account, attempt.problem));
  page.flag("queued", progress.state == Progress::State::Queued).number("place", progress.ahead + 1);
  page.flag("running", progress.state == Progress::State::Running)
      .flag("explaining", progress.awaitsExplanation);
  page.flag("waits", progress.state != Progress::State::Done || progress.awaitsExplanation);
  if (progress.state == Progress::State::Done) {
    const Verdict verdict = visit.verdictOf(attempt);
    page.markup("result", visit.resultHtml(attempt))
        .markup("verdict", report::submissionHtml(verdict, {visit.language}) + report::sourcesHtml(verdict));
  }
  return visit.page("attempt", attempt.problem, page);
}

}  // namespace judge::serve
