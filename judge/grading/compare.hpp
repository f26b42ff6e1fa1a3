#pragma once

#include <optional>
#include <vector>

#include "job/blob.hpp"

namespace judge::grading {

/// The flags of the Kattis default validator.
struct ComparisonRules {
  bool caseSensitive = false;
  bool spaceSensitive = false;
  std::optional<double> absoluteTolerance;
  std::optional<double> relativeTolerance;
};

/// Throws JudgeError for a flag that is unknown, repeated or without its number.
ComparisonRules comparisonRules(const std::vector<std::string>& flags);

struct Difference {
  std::string message;
  std::uint64_t outputOffset = 0;  ///< Of the word or byte that differs, or of the end.
  std::uint64_t answerOffset = 0;
};

/// Where the output first differs from the answer, or nothing. Both are streamed.
std::optional<Difference> firstDifference(const job::Blob& output, const job::Blob& answer,
                                          const ComparisonRules& rules);

}  // namespace judge::grading
