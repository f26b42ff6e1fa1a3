#pragma once

#include "explain/format.hpp"

namespace judge::explain {

/// What the inputs of a problem's tests have in common: counts, ranges, alphabets, order and end markers.
/// Thread-safe.
class Shape {
 public:
  /// `statedWords` are those that the reference solution spells out, such as commands.
  explicit Shape(const std::vector<std::string>& inputs, const std::set<std::string>& statedWords = {});

  /// False if the tests have no format that it can describe. Then nothing fits, and nothing is drawn.
  bool isKnown() const { return !steps_.empty(); }
  bool fits(std::string_view input, Reach reach) const;

  /// Different inputs that fit, shortest first, with every value drawn afresh. They grow with `index`, and
  /// start small again at each multiple of Dice::kScales. The same arguments give the same inputs.
  std::vector<std::string> batch(std::size_t index, std::uint32_t seed, Reach reach) const;

  /// The words of the tests that a new input may repeat.
  const WordSet& keywords() const { return keywords_.used; }

 private:
  Keywords keywords_;
  FormatSteps steps_;
  std::set<std::string> endings_;
  std::string singles_;  ///< The characters that each test has exactly once, such as a maze's start.
  std::size_t shortest_ = std::string::npos;
};

}  // namespace judge::explain
