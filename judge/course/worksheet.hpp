#pragma once

#include "course/assignment.hpp"
#include "model/mark.hpp"
#include "people/matcher.hpp"
#include "people/worksheet.hpp"

// What Moodle's grading worksheet means for marks, whether it comes as the roster or as the gradebook.

namespace judge::course {

/// Adds to the outline each student's own deadline, a note on each draft, and the grounds for doubting a
/// hand-in time. `matches` places the outline's students in the sheet.
void followWorksheet(ClassOutline& outline, const people::Worksheet& sheet, const people::Matches& matches,
                     const Assignment& assignment);

/// For a student whose number comes from the worksheet, and not from the download. Only a team assignment's
/// worksheet has groups, and there that number must not be taken for a group's.
void noteTeamOf(ClassOutline& outline, const Student& student, const people::Listed& person);

/// When the file was last written, in seconds since 1970; 0 for a folder. A copy can only make that later.
std::int64_t dateOfFile(const fs::path& file);

/// Whether the time for which `mark` loses points may be that of a later upload than the one that was graded:
/// it is after the download, or Moodle has already given these very files their mark with less taken off.
bool mayBeOfLaterUpload(const ClassOutline::SheetTime& time, const Mark& mark);

/// For each row, the time up to which the sheet knows of all changes; none if it gives no time at all.
/// `saved` is the date of its file.
///
/// Moodle skips a row whose grade changed after the row's own date. That keeps a mark that a person has given
/// since. But it writes that date in a language and a zone that it cannot read back, and it makes an empty
/// grade, dated like the hand-in, as soon as anybody opens the grading page or adds a feedback file.
std::vector<std::optional<Moment>> knownUntil(const people::Worksheet& sheet, const Clock& clock,
                                              std::int64_t saved);

}  // namespace judge::course
