#include "explain/shape.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace judge::explain {
namespace {

/// A rule that held in so many cases is no accident.
constexpr std::size_t kConvincingCases = 12;

/// An input without the blanks at its end, and whether they hold a line end.
std::pair<std::string_view, std::string> bodyAndEnding(std::string_view input) {
  const std::size_t end = input.find_last_not_of(" \t\r\n") + 1;
  return {input.substr(0, end), input.find('\n', end) == std::string::npos ? "" : "\n"};
}

/// The rules between the values of one input, applied as they come.
class ValueRules {
 public:
  explicit ValueRules(Reach reach) : reach_(reach) {}

  Wish wishFor(const FormatItem& item, InputSpot spot) {
    Wish wish{.reach = reach_, .length = item.lengthAfter(spot.earlier)};
    for (const auto& [order, other] : ordersAt(item, spot)) {
      if (!order.less) wish.least = std::max(wish.least, other);
      if (!order.greater) wish.most = std::min(wish.most, other);
    }
    wish.fromTop = binds(item.toPrevious) && item.toPrevious.less && !item.toPrevious.greater;
    return wish;
  }

  /// Remembers the value if it is allowed.
  bool take(const FormatItem& item, std::string_view text, InputSpot spot) {
    if (!item.values->holds(text, reach_) ||
        item.lengthAfter(spot.earlier).value_or(text.size()) != text.size())
      return false;
    const long double value = numberIn(text).value_or(0);
    for (const auto& [order, other] : ordersAt(item, spot)) {
      if (!(value < other ? order.less : value > other ? order.greater : order.equal)) return false;
    }
    History& history = histories_[{&item, spot.run}];
    if (item.neverRepeats && binds(item.toPrevious) && !history.texts.emplace(text).second) return false;
    history.last = value;
    return true;
  }

 private:
  struct History {
    std::optional<long double> last;
    std::set<std::string> texts;
  };

  bool binds(const Order& order) const {
    return order.cases >= (reach_ == Reach::Strict ? 1 : kConvincingCases);
  }

  std::vector<std::pair<Order, long double>> ordersAt(const FormatItem& item, InputSpot spot) {
    std::vector<std::pair<Order, long double>> orders;
    for (const auto& [word, order] : item.orders) {
      const auto other = numberIn(word.in(spot.earlier));
      if (other && binds(order)) orders.emplace_back(order, *other);
    }
    const std::optional<long double> last = histories_[{&item, spot.run}].last;
    if (last && item.values->kind == Values::Kind::Number && binds(item.toPrevious))
      orders.emplace_back(item.toPrevious, *last);
    return orders;
  }

  Reach reach_;
  std::map<std::pair<const FormatItem*, std::size_t>, History> histories_;
};

bool fitsSteps(const FormatSteps& steps, const Texts& texts, InputSpot start, SpotStore& store,
               ValueRules& rules) {
  const auto onItem = [&](std::size_t step, std::string_view text, InputSpot spot) {
    const FormatItem& item = *steps[step].item;
    if (item.values) return rules.take(item, text, spot);
    return fitsSteps(item.words, splitBy(text, item.separator), spot, store, rules);
  };
  const auto onLoop = [&](std::size_t step, const Texts& starts, std::string_view /*next*/) {
    const FormatStep& loop = steps[step];
    return loop.count || (starts.size() >= loop.fewest && starts.size() <= loop.most &&
                          (starts.size() - loop.fewest) % std::max<std::size_t>(1, loop.stride) == 0 &&
                          (!loop.marker || std::ranges::count(starts, *loop.marker) == 0));
  };
  return FormatWalk{steps, texts, store, start, onItem, onLoop}.matchesAll();
}

/// Draws one input. It gives up on one that grows too long, or whose values leave no room for the next.
class InputDrawer {
 public:
  InputDrawer(Dice& dice, Reach reach, std::size_t longest, std::string singles)
      : dice_(dice), rules_(reach), longest_(longest), singles_(std::move(singles)) {}

  std::optional<std::string> draw(const FormatSteps& steps) {
    if (!drawSteps(steps, 0, steps.size(), {}, "\n")) return std::nullopt;
    for (const char single : singles_) {
      if (text_.find(single) == std::string::npos && !cells_.empty())
        text_[cells_[dice_.below(cells_.size())]] = single;
    }
    return std::string(bodyAndEnding(text_).first);
  }

 private:
  /// Each item is followed by `separator`.
  bool drawSteps(const FormatSteps& steps, std::size_t first, std::size_t last, InputSpot spot,
                 const std::string& separator) {
    for (std::size_t at = first; at < last; ++at) {
      const FormatStep& step = steps[at];
      if (step.kind == FormatStep::Kind::Item) {
        const std::size_t start = text_.size();
        if (!drawItem(*step.item, spot) || text_.size() > longest_) return false;
        spot = store_.after(spot, drawn_.emplace_back(text_, start));
        text_ += separator;
        continue;
      }
      const std::size_t more = step.stride == 0 ? 0 : (step.most - step.fewest) / step.stride;
      const auto turns = step.count ? turnsOf(step, spot.earlier, longest_)
                                    : step.fewest + step.stride * dice_.size(0, more);
      if (!turns) return false;
      const std::size_t end = endOfLoop(steps, at);
      const InputSpot inside{spot.earlier, ++store_.runs};
      for (std::size_t turn = 0; turn < *turns; ++turn) {
        if (!drawSteps(steps, at + 1, end, inside, separator)) return false;
      }
      at = end;
    }
    return true;
  }

  bool drawItem(const FormatItem& item, InputSpot spot) {
    if (!item.values) {
      if (!drawSteps(item.words, 0, item.words.size(), spot, item.separator)) return false;
      if (text_.ends_with(item.separator)) text_.resize(text_.size() - item.separator.size());
      return true;
    }
    Wish wish = rules_.wishFor(item, spot);
    const bool isGrid = item.values->kind == Values::Kind::Grid;
    if (isGrid) wish.without = singles_;
    for (int tries = 0; tries < 20; ++tries) {
      const std::string value = item.values->draw(dice_, wish);
      if (!rules_.take(item, value, spot)) continue;
      for (std::size_t at = 0; isGrid && at < value.size(); ++at) cells_.push_back(text_.size() + at);
      text_ += value;
      return true;
    }
    return false;
  }

  Dice& dice_;
  ValueRules rules_;
  std::size_t longest_;
  std::string singles_;
  std::string text_;
  std::vector<std::size_t> cells_;  ///< Where `text_` holds a grid.
  std::deque<std::string> drawn_;
  SpotStore store_;
};

bool hasGrid(const FormatSteps& steps) {
  return std::ranges::any_of(steps, [](const FormatStep& step) {
    return step.item &&
           (step.item->values ? step.item->values->kind == Values::Kind::Grid : hasGrid(step.item->words));
  });
}

}  // namespace

Shape::Shape(const std::vector<std::string>& inputs, const std::set<std::string>& statedWords) {
  keywords_.stated.insert(statedWords.begin(), statedWords.end());
  Texts bodies;
  for (const std::string& input : inputs) {
    const auto [body, ending] = bodyAndEnding(input);
    if (body.empty()) continue;
    if (printable(body) != body) return;  // It could not be shown.
    bodies.push_back(body);
    endings_.insert(ending);
    shortest_ = std::min(shortest_, body.size());
  }
  if (bodies.empty()) return;
  steps_ = formatOf(bodies, keywords_);
  for (char single = '!'; single <= '~' && hasGrid(steps_); ++single) {
    const auto hasOne = [&](std::string_view body) { return std::ranges::count(body, single) == 1; };
    if ((single < '0' || single > '9') && std::ranges::all_of(bodies, hasOne)) singles_ += single;
  }
}

bool Shape::fits(std::string_view input, Reach reach) const {
  const auto [body, ending] = bodyAndEnding(input);
  if (!isKnown() || body.empty() || !endings_.contains(ending)) return false;
  for (const char single : singles_) {
    if (std::ranges::count(body, single) != 1) return false;
  }
  SpotStore store;
  ValueRules rules(reach);
  return fitsSteps(steps_, splitBy(body, "\n"), {}, store, rules);
}

std::vector<std::string> Shape::batch(std::size_t index, std::uint32_t seed, Reach reach) const {
  constexpr std::array<std::size_t, Dice::kScales> kLongest{24, 64, 256, 2000, 30000};
  constexpr std::array<std::size_t, Dice::kScales> kCounts{8, 12, 16, 8, 4};
  const std::size_t scale = index % Dice::kScales;
  std::mt19937_64 seeds(std::uint64_t{seed} << 32 | index);
  std::set<std::pair<std::size_t, std::string>> drawn;
  for (std::size_t tries = 0; isKnown() && tries < 12 * kCounts[scale] && drawn.size() < kCounts[scale];
       ++tries) {
    Dice dice(seeds(), scale);
    auto input = InputDrawer(dice, reach, kLongest[scale] + 2 * shortest_, singles_).draw(steps_);
    if (!input) continue;
    // The first inputs end as a student would type them, if any test does.
    *input += scale == 0 || dice.oneIn(2) ? *endings_.rbegin() : *endings_.begin();
    if (fits(*input, reach)) drawn.emplace(input->size(), *input);
  }
  std::vector<std::string> inputs;
  inputs.reserve(drawn.size());
  for (const auto& [size, input] : drawn) inputs.push_back(input);
  return inputs;
}

}  // namespace judge::explain
