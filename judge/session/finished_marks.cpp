#include "session/finished_marks.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "report/listing_html.hpp"
#include "report/mark_html.hpp"
#include "report/marks.hpp"

namespace judge::session {
namespace {

ClassOutline outlineForPages(ClassOutline outline, const std::string& language,
                             const std::map<std::string, std::string>& teams) {
  outline.language = language;
  for (Student& student : outline.students) {
    if (teams.contains(student.key)) student = {student.key, teams.at(student.key)};
  }
  return outline;
}

bool isMarkForNothing(const Mark& mark, bool hasWork) {
  const auto isByPerson = [](const MarkItem& item) { return item.by != MarkItem::By::Judge; };
  return !hasWork && std::ranges::none_of(mark.items, isByPerson);
}

/// A mark for no work is final only once the student's time is up.
std::string whyNotToSend(const Mark& mark, const Mark& shown, bool hasWork,
                         const course::Assignment& assignment) {
  if (!mark.total) return report::reasonForNoTotal(mark);
  if (!shown.awaitsDays.empty())
    return "its free late days depend on a mark that the student may not know yet";
  if (shown.isHeld) return "'secret_results' holds the results back";
  if (!report::isWhole(shown, mark)) return "you have not released the marks on the server";
  if (std::ranges::any_of(mark.items, &MarkItem::isOutdated))
    return "the work has changed since it was marked; mark it again on the server, or keep the mark there";
  if (!isMarkForNothing(mark, hasWork)) return "";
  if (mark.due.empty()) return "has handed in no program";
  const bool isOver = mark.due < assignment.clock.text(course::now());
  return isOver ? "" : "has handed in no program, and still has time";
}

}  // namespace

FinishedMarks::FinishedMarks(Session& session, ClassRecord& record, const explain::ExplainOptions& explain,
                             const std::map<std::string, std::string>& teams)
    : works_(record.chooseWork(true)),
      results_(outlineForPages(record.outline(), explain.language, teams)),
      spool_(temporaryFolder()) {
  course::MarkSheet sheet = record.markSheet(record.outline());
  std::vector<std::string> bases(results_.cells().size());
  Pipeline(session, explain)
      .grade(record.store(), works_, [&](const Verdict& verdict, const Attempt& attempt) {
        sheet.add(verdict, attempt.id);
        const std::size_t cell = results_.record(verdict);
        pages_.add(cell, verdict, report::sourcesHtml(verdict));
        bases[cell] = fmt::format("{} {} {}", attempt.id, attempt.result->gradedBy, nameOf(verdict.verdict));
      });
  const std::vector<Mark> shown = sheet.shownMarks(course::now());
  std::vector<Mark> marks = sheet.marks();
  // What is left may tell of a secret test in another assignment, and is each member's own.
  for (std::size_t i = 0; i < marks.size(); ++i)
    marks[i].freeDaysLeft = teams.contains(marks[i].student) ? std::nullopt : shown[i].freeDaysLeft;
  results_.setMarks(session.assignment.title, std::move(marks));
  for (std::size_t place = 0; place < results_.studentCount(); ++place) {
    const Mark& mark = results_.marks()[place];
    Entry entry{place, mark, whyNotToSend(mark, shown[place], results_.hasWork(place), session.assignment),
                joined(report::commentLines(mark), "\n")};
    FieldHasher basis;
    basis.add("mark", report::markHtml(mark, explain.language, {}, results_.outline().problems));
    basis.add("comment", entry.comment).add("explained", explain.enabled).add("title", results_.title());
    basis.add("name", results_.outline().students[place].name);
    for (std::size_t problem = 0; problem < results_.problemCount(); ++problem)
      basis.add("work", bases[results_.indexOf(place, problem)]);
    entry.basis = basis.finish();
    entry.isForNothing = isMarkForNothing(mark, results_.hasWork(place));
    if (!results_.hasWork(place)) entry.cautions.emplace_back("no program");
    if (const std::size_t count = results_.unmatchedOf(mark.student).size())
      entry.cautions.push_back(counted(count, "file") + " not graded");
    entries_[mark.student] = std::move(entry);
  }
}

const FinishedMarks::Entry* FinishedMarks::find(const std::string& student) const {
  return entries_.contains(student) ? &entries_.at(student) : nullptr;
}

}  // namespace judge::session
