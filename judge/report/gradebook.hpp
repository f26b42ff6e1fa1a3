#pragma once

#include <map>
#include <set>

#include "course/worksheet.hpp"
#include "report/class_results.hpp"

namespace judge::report {

/// A sheet exported from Canvas or Moodle, with a place found for each student's marks.
class Gradebook {
 public:
  /// `column` is the heading for the total, or empty to find the columns by the assignment's title, by the
  /// names of its parts or by the site's habits. Whatever would keep the marks from being filled in is an
  /// OperatorError now, before any grading.
  Gradebook(const fs::path& file, const std::string& column, const std::string& encoding,
            const ClassOutline& outline, const course::Assignment& assignment);

  /// The same outline with what the sheet knows: other ids, the members of teams, deadlines and hand-in
  /// times.
  ClassOutline informed(ClassOutline outline) const;

  struct Filled {
    std::string csv;
    /// The rows that take our comments, if `csv` must go without them to spare other people's. Else empty.
    std::string commentsCsv;
    std::string summary;                ///< How many marks went where.
    std::vector<std::string> leftOver;  ///< Each student and row that got no mark, and why.
    std::vector<std::string> cautions;  ///< Why marks that were filled in may not be what the site expects.
  };

  /// Marks are scaled to the sheet's maximum. A JE or an excused student leaves the cell as it is.
  Filled fill(const ClassResults& results) const;

 private:
  struct Target {
    std::size_t column = 0;
    std::optional<std::size_t> part;  ///< An item of the assignment. None for the total.
  };

  struct Comments {
    std::size_t column = 0;
    std::set<std::size_t> kept;  ///< The rows whose comments must stay as they are on the site.
    bool haveChanged = false;
    std::string summary;
  };

  const people::List& list() const { return worksheet_.list; }
  const SheetRow& headings() const { return sheet_.rows.front(); }
  [[noreturn]] void askForColumn(const std::string& cause,
                                 const std::vector<std::size_t>& choices = {}) const;
  std::vector<Target> findTargets(const std::string& column, const course::Assignment& assignment) const;
  void placeStudents(const std::vector<Student>& students);
  /// The text and line of the cell that gives the maximum for this place; empty if there is none.
  std::pair<std::string, int> maximumCell(std::size_t row, std::size_t column) const;
  std::optional<double> maximumAt(std::size_t row, std::size_t column) const;
  std::string markText(double mark, std::size_t row, std::size_t column) const;
  /// Why no mark may go into this row of a student's, or nothing.
  std::string reasonToPassOver(std::size_t row, const ClassResults& results) const;
  /// Returns the column's part of the summary.
  std::string fillColumn(const Target& target, const ClassResults& results, Sheet& sheet,
                         Filled& filled) const;
  Comments fillComments(const ClassResults& results, Sheet& sheet, Filled& filled) const;
  /// Lets Moodle take the rows that we changed, unless somebody else has changed them since.
  void dateRows(Sheet& sheet, Filled& filled) const;
  /// Sets the files' bytes, so that Moodle is given no comment but ours.
  void format(const Sheet& sheet, const Comments& comments, Filled& filled) const;

  std::string file_;
  Sheet sheet_;  ///< From the headings on.
  people::Worksheet worksheet_;
  course::Assignment assignment_;
  people::Matches matches_;
  std::vector<Target> targets_;
  std::optional<std::size_t> maximumRow_;     ///< Canvas's "Points Possible".
  std::optional<std::size_t> maximumColumn_;  ///< Moodle's "Maximum grade".
  std::map<std::size_t, std::size_t> studentOfRow_;
  std::map<std::size_t, std::size_t> placeOfRow_;  ///< In the list.
  std::vector<std::string> doubts_;                ///< Why a student has no row.
};

}  // namespace judge::report
