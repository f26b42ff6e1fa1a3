#pragma once

#include "report/class_page.hpp"
#include "report/feedback_zip.hpp"
#include "report/github.hpp"
#include "report/gradebook.hpp"
#include "report/junit.hpp"

// report/ shows verdicts and marks, and decides nothing. A Publisher, or publishVerdict() for one program,
// writes JSON, CSV, JUnit, Markdown, HTML and terminal text; the server builds its pages from the parts in
// submission_html.hpp and mark_html.hpp. Whatever a student reads is made from studentView(), and is put into
// a language only as it is shown.

namespace judge::report {

struct ReportFlags {
  std::optional<double> failUnder;
  fs::path expect;
  fs::path gradebook;
  std::string gradebookColumn;
  bool isPublic = false;
  std::string encoding;  ///< Of the sheets where they are not Unicode; empty to detect it.
  course::Assignment assignment;
  bool linksSimilarity = false;
};

/// Turns the verdicts of a class into every result file. It keeps only a few hundred bytes of each in memory.
class Publisher {
 public:
  /// Checks the operator's files and the folder, so that a mistake is an OperatorError before any grading.
  Publisher(const fs::path& out, const ReportFlags& flags, ClassOutline outline, bool quiet);

  /// The class with what the gradebook adds: other ids, the members of teams, deadlines and hand-in times.
  const ClassOutline& informedOutline() const { return known_; }

  /// Once for each submission, from any thread and in any order. `source` is the file or folder that was
  /// graded, if CI should mark the failing line in it.
  void add(const Verdict& whole, const fs::path& source = {});

  /// Writes the summary and the reports and prints the class table, with a mark for each student. Returns the
  /// exit code: 3 for any JE, else 1 for a failed check, else 0. `shown` are the marks as the students may
  /// know them, if that is less.
  int finish(std::vector<Mark> marks, std::vector<Mark> shown = {});

 private:
  bool writesFeedbackZip() const;
  /// Writes a blank marks file if one is wanted and there is none. Returns what to tell the teacher.
  std::string offerMarksFile() const;
  /// Writes the files that go to the course site, or removes those of an earlier run. Returns what to tell
  /// the teacher.
  std::string writeUploads(const std::optional<Gradebook::Filled>& gradebook,
                           const std::vector<Mark>& shown) const;
  void writeFiles(const std::string& markdown);
  void print(const std::vector<CheckOutcome>& checks,
             const std::optional<Gradebook::Filled>& gradebook) const;

  ReportFlags flags_;
  bool quiet_;
  ClassResults results_;
  EarlierResults earlier_;
  std::optional<Gradebook> gradebook_;
  ClassOutline known_;  ///< With what the gradebook adds.
  FeedbackZip zip_{known_};
  ResultsFolder folder_;
  Spool spool_;
  JunitReport junit_{results_, spool_};
  ClassPage classPage_{results_, spool_, flags_.linksSimilarity};
  FeedbackPages feedback_{results_, spool_};
  ClassAnnotations annotations_;
};

struct VerdictFlags {
  bool json = false;
  bool isPublic = false;
  fs::path gradescope;
  std::optional<Mark> mark;  ///< Under an assignment, with this problem as its one item.
  /// While the assignment holds results back: the verdict of the visible tests alone, and Gradescope's word
  /// for when the rest may be seen.
  std::optional<Verdict> samples;
  std::string heldUntil;
};

/// Prints one verdict. Returns the exit code: 0 if it is accepted, 3 for a JE, else 1.
int publishVerdict(const Verdict& verdict, const VerdictFlags& flags, const fs::path& source, bool quiet);

}  // namespace judge::report
