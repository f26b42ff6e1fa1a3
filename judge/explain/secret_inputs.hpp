#pragma once

#include <set>

#include "base/words.hpp"
#include "grading/prepared_problem.hpp"

namespace judge::explain {

/// Knows the input of each secret test, however it is spaced. One that is also a sample is no secret.
class SecretInputs {
 public:
  explicit SecretInputs(const std::vector<grading::TestData>& tests);

  bool contains(const job::Blob& input) const;
  /// Whether it is, below its first line, the beginning of a longer secret input. A generator with a seed of
  /// its own makes such an input when it is given a smaller size.
  bool beginsOne(const job::Blob& input) const;

 private:
  std::set<std::string> fingerprints_;
  std::vector<std::pair<std::string, std::int64_t>> beginningsAndSizes_;
};

/// Knows the parts of secret inputs that are too long or too odd to come up by chance.
class SecretParts {
 public:
  /// `keywords` belong to the format, and give nothing away.
  SecretParts(const std::vector<grading::TestData>& tests, WordSet keywords);

  bool showIn(std::string_view input) const;

 private:
  std::string essenceOf(std::string_view input) const;

  WordSet keywords_;
  std::map<std::size_t, WordSet> partsByLength_;
};

}  // namespace judge::explain
