#pragma once

#include "base/files.hpp"

namespace judge::report {

struct Totals {
  std::string csv;
  std::vector<std::string> warnings;  ///< Whose total is open, or lacks an assignment, and why.
};

/// A term's sheet: a row for each student, and a column for each of these results folders or summary.json
/// files. One that cannot be read, or comes twice, is an OperatorError.
Totals totalsOf(const std::vector<fs::path>& results);

}  // namespace judge::report
