#pragma once

#include <optional>
#include <vector>

#include "job/blob.hpp"

namespace judge::grading {

/// The flags of the Kattis default validator, and the two that grading.yaml adds.
struct ComparisonRules {
  bool caseSensitive = false;
  bool spaceSensitive = false;
  bool byLines = false;  ///< Spacing counts, but for that at the end of a line or of the text.
  bool numbersOnly = false;
  std::optional<double> absoluteTolerance;
  std::optional<double> relativeTolerance;
};

/// Throws JudgeError for a flag that is unknown, repeated or without its number.
ComparisonRules comparisonRules(const std::vector<std::string>& flags);

struct Difference {
  std::string message;
  /// Of the word, number or spacing that differs, in bytes. The size of a text that has ended.
  std::uint64_t outputOffset = 0;
  std::uint64_t answerOffset = 0;
};

/// Whether it is no text in any encoding.
bool isBinaryAnswer(const job::Blob& answer);

/// Where the output first differs from the answer, or nothing. Both are streamed.
std::optional<Difference> firstDifference(const job::Blob& output, const job::Blob& answer,
                                          const ComparisonRules& rules);

}  // namespace judge::grading
