#pragma once

#include <optional>

#include "base/csv.hpp"

namespace judge::report {

/// "lab 1 " for Canvas's heading "Lab 1 (7731)"; none for a heading of another form.
std::optional<std::string> canvasTitle(const std::string& written);

/// The columns with this heading, or with this title in Canvas.
std::vector<std::size_t> columnsTitled(const SheetRow& row, const std::string& title);

/// The columns whose heading is listed under `kind` in gradebook.yaml, in that list's order.
std::vector<std::size_t> columnsOfKind(const SheetRow& row, const std::string& kind);

}  // namespace judge::report
