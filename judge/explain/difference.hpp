#pragma once

#include <map>

#include "grading/compare.hpp"

namespace judge::explain {

/// How an output first differs from the answer.
struct OutputDifference {
  std::string key;  ///< Of a sentence without values. With "-at" it names one that uses `values`.
  std::map<std::string, std::string> values;
  bool isOfForm = false;  ///< Whether only spacing, letter case or the way to write a number differs there.
  std::optional<std::size_t> offset;  ///< Of the first wrong byte of the output, if it has any bytes.
  bool isBefore = false;              ///< Then something is missing, and `offset` is that of the byte before.
  std::string got;                    ///< The words at that place.
  std::string wanted;
  std::string wantedLine;
};

/// Nothing if the rules accept the output.
std::optional<OutputDifference> differenceOf(const std::string& output, const std::string& answer,
                                             const grading::ComparisonRules& rules);

}  // namespace judge::explain
