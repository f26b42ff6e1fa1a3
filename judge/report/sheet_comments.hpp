#pragma once

#include "model/mark.hpp"

// The comments in Moodle's worksheet. Moodle reads a cell as HTML, but writes it with no markup and no line
// ends. So a comment never survives being copied back, and an empty cell erases it.

namespace judge::report {

/// The staff's comments and the late penalty. Empty if there is nothing to say.
std::string commentCell(const Mark& mark);

/// Whether two cells have the same words, be they as we write them or as Moodle gives them back.
bool isSameComment(const std::string& one, const std::string& other);

/// Whether the cell is empty, or an earlier commentCell() of this student's that nobody has added to.
bool isOwnComment(const std::string& cell, const Mark& mark);

}  // namespace judge::report
