#pragma once

#include "model/class.hpp"

namespace judge::cli {

/// Who and what was found, for --dry-run.
void printFindings(const Class& found);

}  // namespace judge::cli
