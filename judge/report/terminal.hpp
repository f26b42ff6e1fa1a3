#pragma once

#include "report/class_results.hpp"
#include "report/console.hpp"

namespace judge::report {

/// Students against problems, with totals.
std::string classTable(const ClassResults& results, const Palette& palette);

/// A line, and an indented one for each item.
std::string listText(const std::string& title, const std::vector<std::string>& items);

/// Everything about one submission: its tests and groups, then verdictNotes(), then the result.
std::string verdictText(const Verdict& verdict, const Palette& palette);

/// The compiler's message, the first stderr, the annotations and the test gap.
std::string verdictNotes(const Verdict& verdict);

/// The input, both outputs and the picture.
std::string counterexampleText(const Counterexample& example);

}  // namespace judge::report
