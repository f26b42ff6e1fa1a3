#pragma once

#include <map>
#include <optional>

#include "base/csv.hpp"
#include "model/class.hpp"

namespace judge::report {

/// Where things are in a sheet from a course site.
struct GradebookLayout {
  struct Target {
    std::size_t column = 0;
    std::optional<std::size_t> problem;  ///< None for the total.
  };

  std::string file;
  Sheet sheet;  ///< From the heading on, without blank rows.
  std::vector<std::size_t> studentRows;
  std::vector<std::size_t> idColumns;
  std::size_t participantColumn = 0;     ///< Where Moodle has "Participant 5512": first, in any language.
  std::vector<std::size_t> nameColumns;  ///< One, or a first and a last name.
  std::vector<Target> targets;
  std::optional<std::size_t> maximumRow;     ///< Canvas's "Points Possible".
  std::optional<std::size_t> maximumColumn;  ///< Moodle's "Maximum grade".
  std::optional<std::size_t> teamColumn;     ///< Moodle's "Group".

  std::string nameAt(std::size_t row) const;
  std::string headingOf(std::size_t column) const { return sheet.rows.front().at(column); }
};

/// `column` is the heading for the total, or empty to find the columns by the problems' names or by the
/// site's habits. A sheet that leaves a doubt is an OperatorError.
GradebookLayout readGradebookLayout(const fs::path& file, const std::string& column,
                                    const ClassOutline& outline);

struct GradebookMatch {
  std::map<std::size_t, std::size_t> studentOfRow;  ///< A team has several rows.
  std::vector<std::string> doubts;                  ///< Why a student has no row.
};

/// Finds each team by its name; else each student by id, then by folder name among the ids, then by a name
/// that nobody else has.
GradebookMatch matchStudents(const GradebookLayout& layout, const ClassOutline& outline);

}  // namespace judge::report
