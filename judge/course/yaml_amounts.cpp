#include "course/yaml_amounts.hpp"

#include <cmath>

#include "base/encoding.hpp"
#include "base/text.hpp"

namespace judge::course {

double amountIn(const Yaml& value) {
  if (value.number() < 0 || value.number() > kLargestAmount)
    value.fail(fmt::format("expected a number from 0 to {}, got '{}'", kLargestAmount, value.text()));
  return value.number();
}

int countIn(const Yaml& value) {
  if (amountIn(value) != std::floor(value.number()))
    value.fail(fmt::format("expected a whole number, got '{}'", value.text()));
  return static_cast<int>(value.number());
}

double percentIn(const Yaml& value) {
  const std::string text = foldedText(value.text());
  const std::optional<double> percent = parseNumber(trimmed(replaced(text, "%", "")));
  // Without the sign, 0.1 and 10 could each mean 10%, or points.
  if (!percent || *percent < 0 || *percent > 100 || (!text.ends_with('%') && *percent != 0))
    value.fail(fmt::format("expected a share from 0% to 100%, such as 10%, got '{}'", value.text()));
  return *percent;
}

}  // namespace judge::course
