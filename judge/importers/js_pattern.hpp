#pragma once

#include <string>

namespace judge::importers {

/// A JavaScript regular expression with no flags, as one that `stdout_matches` reads in the same way. Only
/// `\b` and `\d` still differ: they know the letters and digits beyond ASCII.
std::string patternFromJavaScript(const std::string& pattern);

}  // namespace judge::importers
