#pragma once

#include "source/habits.hpp"

namespace judge::source {

/// Makes each `#include "name"` find the file of the program that the student's project found, and keeps a
/// source that is included from being compiled as well. Returns the places that work only on Windows.
std::vector<Habit> mendIncludes(SourceFiles& files, bool lenient);

int lineAt(std::string_view text, std::size_t place);

}  // namespace judge::source
