#pragma once

#include "people/list.hpp"

// Moodle's grading worksheet, in English or German: what its rows say beyond who is who.

namespace judge::people {

// Squashed headings.
inline constexpr std::string_view kGradeHeadings = "grade bewertung 成绩";
inline constexpr std::string_view kMaximumHeadings = "maximumgrade bestwertung 最高分";
inline constexpr std::string_view kMarkedHeadings = "lastmodifiedgrade zuletztgeändertbewertung";

/// Times are in the site's own words, or empty.
struct WorksheetRow {
  enum class Status { Other, Submitted, Draft, Reopened };

  Status status = Status::Other;
  std::string due;  ///< With any override. Only an assignment that has overrides gives it.
  std::string extension;
  std::string marked;           ///< When the grade last changed.
  std::optional<double> share;  ///< The grade, out of 1.
  bool isLocked = false;
};

struct Worksheet {
  List list;
  std::vector<WorksheetRow> rows;  ///< One for each of the list's people.
};

/// Any other table from a course site gives rows that say nothing.
Worksheet worksheetIn(const Sheet& table);

/// None if the sheet is no worksheet.
std::optional<Worksheet> readWorksheet(const fs::path& file, const std::string& encoding);

}  // namespace judge::people
