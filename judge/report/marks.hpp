#pragma once

#include "course/marking.hpp"
#include "report/class_results.hpp"
#include "report/console.hpp"

// What the reports say of marks. They work out none.

namespace judge::report {

/// What the marks of a class leave to the teacher.
std::vector<ClassResults::Warning> warningsOn(const std::vector<Mark>& marks, const ClassResults& results,
                                              const course::Assignment& assignment);

/// The headings, then a row for each student: the points of each item, the late penalty and the total.
/// With a `scoreWidth`, the points beside the verdicts stand under each other.
std::vector<std::vector<TextTable::Cell>> markRows(const ClassResults& results, std::size_t scoreWidth = 0);

/// A marks file with an empty row for each student and manual item; if there is no such item, for each
/// problem.
std::string blankMarksFile(const ClassResults& results);

/// Whether what a student may know of a mark has all its points and comments.
bool isWhole(const Mark& shown, const Mark& mark);

/// Why a mark has no total, in a few words.
std::string reasonForNoTotal(const Mark& mark);

/// "2 days late (handed in 2026-03-03 08:00, due 2026-03-01 23:59): 20% off". Empty if it was on time.
std::string latenessText(const Mark& mark);

/// "Mark: 32 / 40", and commentLines().
std::string markSummary(const Mark& mark);

/// The staff's comments and remarks and the lateness, a line for each, for the student.
std::vector<std::string> commentLines(const Mark& mark);

}  // namespace judge::report
