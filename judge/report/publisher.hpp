#pragma once

#include <memory>

#include "base/files.hpp"
#include "course/marking.hpp"
#include "model/class.hpp"
#include "model/mark.hpp"
#include "model/verdict.hpp"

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
  ~Publisher();

  /// The class with what the gradebook adds: other ids, the members of teams, and hand-in times.
  const ClassOutline& informedOutline() const;

  /// Once for each submission, from any thread and in any order. `source` is the file or folder that was
  /// graded, if CI should mark the failing line in it.
  void add(const Verdict& verdict, const fs::path& source = {});

  /// Writes the summary and the reports and prints the class table, with a mark for each student. Returns the
  /// exit code: 3 for any JE, else 1 for a failed check, else 0.
  int finish(std::vector<Mark> marks);

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

struct VerdictFlags {
  bool json = false;
  bool isPublic = false;
  fs::path gradescope;
  std::optional<Mark> mark;  ///< Under an assignment, with this problem as its one item.
};

/// Prints one verdict. Returns the exit code: 0 if it is accepted, 3 for a JE, else 1.
int publishVerdict(const Verdict& verdict, const VerdictFlags& flags, const fs::path& source, bool quiet);

}  // namespace judge::report
