#pragma once

#include <string>
#include <vector>

namespace judge::authoring {

/// What a check of a problem found. Only errors fail it.
struct Findings {
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
};

}  // namespace judge::authoring
