#pragma once

#include "session/class_record.hpp"

namespace judge::cli {

/// Who and what was found, for --dry-run.
void printFindings(const session::ClassRecord& record, const std::vector<Work>& works);

}  // namespace judge::cli
