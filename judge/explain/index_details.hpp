#pragma once

#include "explain/own_sources.hpp"

namespace judge::explain {

/// For an index out of range: its value and the array, as far as `report` and the source show them, and
/// whether the check of the index comes too late.
void addIndexDetails(Finding& finding, const std::string& report, const OwnSources& sources);

}  // namespace judge::explain
