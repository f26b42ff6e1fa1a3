#include "report/checks.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "course/marking.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

// Sums of fractional points differ in their last bits; a mark does not.
constexpr int kMarkDecimals = 6;
constexpr double kPercentTolerance = 1e-9;

/// Two marks are the same if this text is.
std::string markText(const ResultCell& cell) {
  std::string text(nameOf(cell.verdict));
  if (!cell.score) return text;
  text += " " + decimalText(*cell.score, kMarkDecimals);
  return cell.maxScore ? text + "/" + decimalText(*cell.maxScore, kMarkDecimals) : text;
}

}  // namespace

CheckOutcome checkScoreAtLeast(const ClassResults& results, double percent) {
  double earned = 0;
  double possible = 0;
  for (const Mark& mark : results.marks()) {
    for (const MarkItem& item : mark.items) {
      if (!ifBounded(item.maxPoints)) continue;
      const std::optional<double> points = course::pointsAfterPenalty(mark, item);
      earned += points.value_or(0);
      possible += points ? item.maxPoints : 0;
    }
  }
  const double reached = (possible > 0 ? 100 * earned / possible : 0) + kPercentTolerance;
  // Rounded down, so that a miss never reads as the threshold itself.
  return {reached >= percent, fmt::format("--fail-under {}: the class scored {}%, which is {}", percent,
                                          decimalText(std::floor(reached * 100) / 100),
                                          reached >= percent ? "enough" : "too little")};
}

CheckOutcome checkUnchanged(const ClassResults& results, EarlierResults earlier, const std::string& file) {
  std::vector<std::string> moved;
  const auto compare = [&](const EarlierResults::key_type& key, const std::string& old,
                           const std::string& now) {
    if (old != now)
      moved.push_back(printableLine(fmt::format("{}, {}: {} -> {}", key.first, key.second, old, now)));
  };
  for (std::size_t i = 0; i < results.cells().size(); ++i) {
    const std::pair key(results.studentAt(i), results.problemAt(i));
    const auto old = earlier.extract(key);
    compare(key, old ? markText(old.mapped()) : "absent", markText(results.cells()[i]));
  }
  for (const auto& [key, cell] : earlier) compare(key, markText(cell), "absent");
  const std::string count = moved.empty() ? "no mark" : counted(moved.size(), "mark");
  return {moved.empty(), fmt::format("--expect {}: {} moved", printableLine(file), count), moved};
}

}  // namespace judge::report
