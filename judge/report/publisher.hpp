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
  std::optional<course::Assignment> assignment;
  bool linksSimilarity = false;
  /// For each student in order, where a server has settled them; else they come from the assignment's files.
  std::vector<course::StudentOverrides> terms;
};

/// Turns the verdicts of a class into every result file. It keeps only a few hundred bytes of each in memory.
class Publisher {
 public:
  /// Checks the operator's files and the folder, so that a mistake is an OperatorError before any grading.
  Publisher(const fs::path& out, const ReportFlags& flags, ClassOutline outline, bool quiet);
  ~Publisher();

  /// Once for each submission, from any thread and in any order. `source` is the file or folder that was
  /// graded, if CI should mark the failing line in it.
  void add(const Verdict& verdict, const fs::path& source = {});

  /// Writes the summary and the reports and prints the class table. Returns the exit code: 3 for any JE, else
  /// 1 for a failed check, else 0.
  int finish();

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
