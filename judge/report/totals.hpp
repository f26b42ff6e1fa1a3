#pragma once

#include "base/files.hpp"
#include "course/term.hpp"

namespace judge::report {

struct Totals {
  std::string csv;
  std::vector<std::string> warnings;  ///< Whose total is open, or lacks an assignment, and why.
  /// Marks to which the term gives other free late days than their results did.
  std::vector<std::string> changes;
};

/// A term's sheet: a row for each student, and a column for each of these results folders or summary.json
/// files. One that cannot be read, comes twice or is in no group of `term`, is an OperatorError. `encoding`
/// is that of the term's assignment files, or empty.
Totals totalsOf(const std::vector<fs::path>& results, const std::optional<course::Term>& term = {},
                const std::string& encoding = "");

}  // namespace judge::report
