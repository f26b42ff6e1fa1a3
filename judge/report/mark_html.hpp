#pragma once

#include "report/class_results.hpp"

namespace judge::report {

/// How a student's total came about, line by line, with the teacher's comments. Each problem links to
/// pageAddress({{"problem", name}}).
std::string markHtml(const ClassResults& results, std::size_t student, const std::string& language);

/// Null without an assignment.
const Mark* markOf(const ClassResults& results, std::size_t student);

/// The line of a student's mark for this item. Null without an assignment.
const MarkItem* markItemOf(const ClassResults& results, std::size_t student, const std::string& item);

}  // namespace judge::report
