#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/yaml.hpp"

namespace judge::package {

/// What `compare` in grading.yaml says.
struct Comparison {
  std::string mode;  ///< Empty for the problem's own: lines in a bare folder, and words in a package.
  std::optional<bool> caseSensitive;
  std::string tolerance;  ///< Empty for none.

  /// What a test says, with what it leaves open taken from the problem.
  Comparison over(const Comparison& problems) const {
    if (!mode.empty()) return *this;
    return {problems.mode, caseSensitive ? caseSensitive : problems.caseSensitive,
            tolerance.empty() ? problems.tolerance : tolerance};
  }
  /// As flags of the default comparison, for a problem that would otherwise have `own`.
  std::vector<std::string> flagsOver(const std::vector<std::string>& own) const;
};

Comparison readComparison(const Yaml& given);

/// The flags of a bare folder that says nothing of its comparison.
std::vector<std::string> bareFolderFlags();

/// The value of `compare` that gives these flags, which must come from a Comparison.
std::string comparisonText(const std::vector<std::string>& flags);

}  // namespace judge::package
