#pragma once

#include "report/class_results.hpp"
#include "report/gradebook_layout.hpp"

namespace judge::report {

/// A sheet exported from Canvas or Moodle, with a place found for each student's marks.
class Gradebook {
 public:
  /// Whatever would keep the marks from being filled in is an OperatorError now, before any grading.
  Gradebook(const fs::path& file, const std::string& column, const ClassOutline& outline);

  struct Filled {
    std::string csv;
    std::string summary;                ///< How many marks went where.
    std::vector<std::string> leftOver;  ///< Each student and row that got no mark, and why.
  };

  /// Marks are scaled to the sheet's maximum, if it gives one. A JE or an excused student leaves the cell as
  /// it is.
  Filled fill(const ClassResults& results) const;

 private:
  /// The text and line of the cell that gives the maximum for this place; empty if there is none.
  std::pair<std::string, int> maximumCell(std::size_t row, std::size_t column) const;
  std::optional<double> maximumAt(std::size_t row, std::size_t column) const;
  std::string markText(double mark, std::size_t row, std::size_t column) const;
  /// Returns the column's part of the summary.
  std::string fillColumn(const GradebookLayout::Target& target, const ClassResults& results, Sheet& sheet,
                         std::vector<std::string>& leftOver) const;

  GradebookLayout layout_;
  GradebookMatch match_;
};

}  // namespace judge::report
