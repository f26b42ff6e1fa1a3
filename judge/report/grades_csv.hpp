#pragma once

#include "report/class_results.hpp"

namespace judge::report {

/// grades.csv: a row for each student, as Excel needs it.
std::string gradesCsv(const ClassResults& results);

/// Text that a spreadsheet will neither run as a formula nor turn into a number or a date.
std::string spreadsheetText(std::string_view text);

}  // namespace judge::report
