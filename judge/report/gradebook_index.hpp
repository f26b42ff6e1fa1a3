#pragma once

#include <map>

#include "report/gradebook_layout.hpp"

namespace judge::report {

/// Without letter case, the leading zeros that a spreadsheet drops, or the ".0" that it adds.
std::string idKey(std::string_view id);

/// The same for "Route, First" and "first-route".
std::string nameKey(const std::string& name);

/// The student rows that have each key.
using RowIndex = std::map<std::string, std::vector<std::size_t>>;

/// A cell is an id as it stands, as the user of an email address, and as the number in "Participant 5512".
RowIndex rowsById(const GradebookLayout& layout, std::size_t column);
RowIndex rowsByName(const GradebookLayout& layout);
RowIndex rowsByTeam(const GradebookLayout& layout);

}  // namespace judge::report
