#pragma once

#include <functional>
#include <string>
#include <vector>

namespace judge::explain {

/// Simpler forms of one input, boldest first. Each is made only when it is asked for.
using Candidates = std::vector<std::function<std::string()>>;

/// Knows no format: it takes out lines, words and columns, lowers the number that may count them, and makes
/// numbers smaller. Most candidates are invalid, so a validator must see each one.
Candidates reductionsOf(std::string_view input);

}  // namespace judge::explain
