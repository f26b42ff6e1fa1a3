#include "explain/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace judge::explain {
namespace {

using SeenValues = std::vector<SeenValue>;

/// What it costs to describe one more place whose value varies.
constexpr double kBitsOfAPlace = 16;

/// '9' for a digit, 'A' for a capital, 'a' for any other letter, and else the byte itself.
char classOf(char byte) {
  if (byte >= '0' && byte <= '9') return '9';
  if (byte >= 'A' && byte <= 'Z') return 'A';
  return (byte >= 'a' && byte <= 'z') || (byte & 0x80) != 0 ? 'a' : byte;
}

bool isLetterByte(char byte) {
  return classOf(byte) == 'a' || classOf(byte) == 'A';
}

template <class Test>
bool allSeen(const SeenValues& seen, Test test) {
  return std::all_of(seen.begin(), seen.end(), [&](const SeenValue& value) { return test(value.text); });
}

bool haveOneLength(const SeenValues& seen) {
  return allSeen(seen, [&](std::string_view text) { return text.size() == seen[0].text.size(); });
}

std::size_t decimalsOf(std::string_view number) {
  const std::size_t point = number.find('.');
  return point == std::string::npos ? 0 : number.size() - point - 1;
}

bool isPadded(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  return number.size() > 1 && number[0] == '0' && number[1] != '.';
}

std::int64_t tenTo(std::size_t power) {
  return power == 0 ? 1 : 10 * tenTo(power - 1);
}

/// The place value of the last of the first `digits` digits.
std::int64_t stepOf(std::int64_t value, std::size_t digits) {
  const std::size_t length = std::to_string(std::abs(value)).size();
  return tenTo(length - std::min(length, digits));
}

std::int64_t roundedUp(std::int64_t value) {
  const std::int64_t step = stepOf(value, 2);
  return (value / step + (value % step > 0 ? 1 : 0)) * step;
}

class Numbers : public Values {
 public:
  explicit Numbers(const SeenValues& seen) {
    const bool hasOneLength = haveOneLength(seen);
    for (const auto& [text, test] : seen) {
      const long double value = numberIn(text).value();
      least_ = std::min(least_, value);
      most_ = std::max(most_, value);
      fewestDecimals_ = std::min(fewestDecimals_, decimalsOf(text));
      mostDecimals_ = std::max(mostDecimals_, decimalsOf(text));
      hasZero_ = hasZero_ || value == 0;
      if (isPadded(text) && hasOneLength) width_ = text.size();
    }
    kind = Kind::Number;
    const double choices = static_cast<double>((most_ - least_) * tenTo(mostDecimals_)) + 1;
    bits = least_ == most_ && seen.size() > 1 ? 0 : kBitsOfAPlace + seen.size() * std::log2(choices);
  }

  bool holds(std::string_view text, Reach reach) const override {
    const auto value = numberIn(text);
    return value && *value >= least_ && *value <= top(reach) && decimalsOf(text) >= fewestDecimals_ &&
           decimalsOf(text) <= mostDecimals_ && (width_ == 0 ? !isPadded(text) : text.size() == width_) &&
           (*value != 0 || hasZero_ || reach != Reach::Strict);
  }

  std::string draw(Dice& dice, const Wish& wish) const override {
    const std::size_t decimals =
        fewestDecimals_ + (dice.scale == 0 ? 0 : dice.below(mostDecimals_ - fewestDecimals_ + 1));
    const std::int64_t unit = tenTo(decimals);
    const auto up = [&](long double value) {
      return static_cast<std::int64_t>(std::ceil(std::clamp(value * unit - 1e-6L, -1e18L, 1e18L)));
    };
    std::int64_t low = up(least_);
    std::int64_t high = -up(-top(wish.reach));
    // The exact ends of the range are values of secret tests.
    if (roundedUp(low) < -roundedUp(-high))
      std::tie(low, high) = std::pair(roundedUp(low), -roundedUp(-high));
    low = std::max(low, up(wish.least));
    high = std::min(high, -up(-wish.most));
    if (low > high) return "";
    std::int64_t value = drawBetween(low, high, unit, wish.fromTop, dice);
    if (dice.oneIn(6)) value -= value % stepOf(value, 1);
    if (dice.oneIn(8)) value = up(dice.lastNumber);
    value = std::clamp(value, low, high);
    dice.lastNumber = static_cast<long double>(value) / unit;
    std::string text = fmt::format("{}{}", value < 0 ? "-" : "", std::abs(value) / unit);
    if (decimals > 0) text += fmt::format(".{:0{}}", std::abs(value) % unit, decimals);
    return text.insert(value < 0 ? 1 : 0, width_ - std::min(width_, text.size()), '0');
  }

 private:
  long double top(Reach reach) const {
    return reach == Reach::Beyond && least_ < most_ ? most_ + std::max(5.0L, most_ / 2) : most_;
  }

  std::int64_t drawBetween(std::int64_t low, std::int64_t high, std::int64_t unit, bool fromTop,
                           Dice& dice) const {
    if (dice.scale > 0 && dice.oneIn(10)) return dice.oneIn(2) ? low : high;
    const std::uint64_t habit = dice.scale < 2 ? 0 : dice.habitOf(this) % 3;
    std::int64_t spread = high - low;
    if (habit == 0) spread = std::min(spread / unit + 1, std::int64_t{dice.scale == 0 ? 4 : 12}) * unit;
    if (habit == 1)
      spread =
          std::min(spread, tenTo(1 + dice.below(std::min<std::size_t>(18, std::to_string(spread).size()))));
    const std::int64_t anchor = fromTop ? high : std::clamp<std::int64_t>(0, low, high);
    low = std::max(low, anchor - spread);
    high = std::min(high, anchor + spread);
    return low + static_cast<std::int64_t>(dice.below(high - low + 1));
  }

  long double least_ = 1e18L;
  long double most_ = -1e18L;
  std::size_t fewestDecimals_ = 18;
  std::size_t mostDecimals_ = 0;
  std::size_t width_ = 0;  ///< If zeros fill it.
  bool hasZero_ = false;
};

std::vector<std::string_view> charactersOf(std::string_view text) {
  std::vector<std::string_view> characters;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    for (end = at + 1; end < text.size() && (text[end] & 0xc0) == 0x80;) ++end;
    characters.push_back(text.substr(at, end - at));
  }
  return characters;
}

/// Any string over an alphabet.
class Characters : public Values {
 public:
  Characters(const SeenValues& seen, bool hasKnownLength, Kind chosen) {
    std::size_t total = 0;
    for (const auto& [text, test] : seen) {
      const std::vector<std::string_view> characters = charactersOf(text);
      for (const std::string_view character : characters) alphabet_.emplace(character);
      shortest_ = std::min(shortest_, characters.size());
      longest_ = std::max(longest_, characters.size());
      total += characters.size();
      mayBePadded_ = mayBePadded_ || isPadded(text);
    }
    kind = chosen;
    bits = kBitsOfAPlace + total * std::log2(alphabet_.size()) +
           (hasKnownLength ? 0 : seen.size() * std::log2(longest_ - shortest_ + 1));
  }

  bool holds(std::string_view text, Reach /*reach*/) const override {
    const std::vector<std::string_view> characters = charactersOf(text);
    return characters.size() >= shortest_ && characters.size() <= longest_ &&
           (mayBePadded_ || !isPadded(text)) &&
           std::ranges::all_of(characters, [&](auto one) { return alphabet_.contains(one); });
  }

  std::string draw(Dice& dice, const Wish& wish) const override {
    std::vector<std::string_view> pool;
    for (const std::string& character : alphabet_) {
      if (wish.without.find(character) == std::string::npos) pool.push_back(character);
    }
    const std::size_t length = wish.length ? *wish.length : dice.size(shortest_, longest_);
    if (pool.empty() || length > longest_) return "";
    // Few different characters make the repeats, matches and symmetries that random text lacks.
    const std::uint64_t habit = dice.habitOf(this);
    if (dice.scale > 0 && habit % 2 == 0)
      std::rotate(pool.begin(), pool.begin() + habit / 16 % pool.size(), pool.end());
    if (dice.scale == 0 || habit / 2 % 2 == 0)
      pool.resize(std::min<std::size_t>(pool.size(), 2 + habit / 4 % 2));
    const bool isMirrored = dice.oneIn(4);
    std::vector<std::string_view> drawn;
    std::string text;
    for (std::size_t at = 0; at < length; ++at) {
      drawn.push_back(isMirrored && 2 * at >= length ? drawn[length - 1 - at]
                                                     : pool[dice.below(pool.size())]);
      text += drawn.back();
    }
    return text;
  }

 private:
  WordSet alphabet_;
  std::size_t shortest_ = std::string::npos;
  std::size_t longest_ = 0;
  bool mayBePadded_ = false;
};

bool areNumbers(const SeenValues& seen) {
  // 1011 beside 110 is a string of bits, though 1000 beside 10 is not.
  const bool areBits =
      allSeen(seen,
              [](std::string_view text) { return text.find_first_not_of("01") == std::string::npos; }) &&
      !allSeen(seen, [](std::string_view text) {
        return text.size() < 3 || text.find('1', 1) == std::string::npos;
      });
  // Zeros in front are the point of a test, unless other values show that these are just numbers.
  const bool paddingMatters = !haveOneLength(seen) && !allSeen(seen, [](std::string_view text) {
    return !isPadded(text);
  }) && allSeen(seen, [](std::string_view text) { return text.find_first_of("-.") == std::string::npos; });
  return !areBits && !paddingMatters && allSeen(seen, numberIn);
}

/// A run of digits, of capitals or of small letters, whose symbol is its class. Else a keyword or a run of
/// one other character, whose symbol is '=' and its text.
struct TextPiece {
  std::string symbol;
  std::string_view text;
};

std::string_view lettersAt(std::string_view text, std::size_t at) {
  if (at > 0 && isLetterByte(text[at - 1])) return {};
  std::size_t end = at;
  while (end < text.size() && isLetterByte(text[end])) ++end;
  return text.substr(at, end - at);
}

std::vector<TextPiece> piecesOf(std::string_view text, const WordSet& keywords) {
  std::vector<TextPiece> pieces;
  for (std::size_t at = 0; at < text.size(); at += pieces.back().text.size()) {
    const char kind = classOf(text[at]);
    std::size_t end = at;
    while (end < text.size() && classOf(text[end]) == kind) ++end;
    const bool isKeyword = keywords.contains(lettersAt(text, at));
    const std::string_view run = isKeyword ? lettersAt(text, at) : text.substr(at, end - at);
    const bool isFixed = isKeyword || (kind != '9' && !isLetterByte(kind));
    pieces.push_back({isFixed ? "=" + std::string(run) : std::string(1, kind), run});
  }
  return pieces;
}

std::string outlineOf(const std::vector<TextPiece>& pieces) {
  std::string outline;
  for (const TextPiece& piece : pieces) outline += piece.symbol + "\n";
  return outline;
}

/// The stated ones, and if hardly any word is seen only once, those that several tests repeat.
WordSet keywordsAmong(const SeenValues& seen, const WordSet& stated) {
  std::map<std::string_view, std::multiset<std::size_t>> testsByWord;
  std::size_t total = 0;
  for (const auto& [text, test] : seen) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (lettersAt(text, at).empty()) continue;
      testsByWord[lettersAt(text, at)].insert(test);
      ++total;
    }
  }
  const std::size_t singles =
      std::ranges::count_if(testsByWord, [](const auto& entry) { return entry.second.size() == 1; });
  const bool isClosed = 10 * singles <= total && testsByWord.size() <= 12;
  WordSet keywords;
  for (const auto& [word, tests] : testsByWord) {
    const bool isRepeated = tests.size() >= 3 && *tests.begin() != *tests.rbegin();
    if (stated.contains(word) || (isClosed && isRepeated)) keywords.emplace(word);
  }
  return keywords;
}

bool isBalanced(std::string_view text) {
  std::string awaited;
  for (const char c : text) {
    if (const std::size_t kind = std::string_view("([{").find(c); kind != std::string::npos)
      awaited += ")]}"[kind];
    if (std::string_view(")]}").find(c) == std::string::npos) continue;
    if (!awaited.ends_with(c)) return false;
    awaited.pop_back();
  }
  return awaited.empty() && std::ranges::count(text, '"') % 2 == 0;
}

/// Text in which any three pieces in a row are of the kinds that some test has in a row.
class Phrases : public Values {
 public:
  Phrases(const SeenValues& seen, WordSet keywords)
      : keywords_(std::move(keywords)), staysBalanced_(allSeen(seen, isBalanced)) {
    std::map<std::string, std::set<std::string>> outlinesByStart;
    for (const auto& [text, test] : seen) {
      const std::vector<TextPiece> pieces = piecesOf(text, keywords_);
      if (!pieces.empty()) outlinesByStart[pieces[0].symbol].insert(outlineOf(pieces));
    }
    for (const auto& [start, outlines] : outlinesByStart) {
      const bool isCommand = keywords_.contains(start.substr(1));
      if (outlines.size() == 1 && (isCommand || outlinesByStart.size() == 1)) startsOfForms_.insert(start);
    }
    std::map<std::string, SeenValues> runs;
    for (const auto& [text, test] : seen) {
      Context context;
      for (const TextPiece& piece : placedPiecesOf(text)) {
        followers_[context].insert(piece.symbol);
        context = {context[1], piece.symbol};
        if (piece.symbol.starts_with('=')) {
          fixed_[piece.symbol] = piece.text;
        } else if (!piece.symbol.empty()) {
          runs[piece.symbol].push_back({piece.text, test});
        }
      }
      longest_ = std::max(longest_, text.size());
    }
    for (const auto& [symbol, values] : runs) {
      runs_[symbol] = areNumbers(values) ? std::shared_ptr<const Values>(std::make_shared<Numbers>(values))
                                         : std::make_shared<Characters>(values, false, Kind::Text);
    }
    if (seen.size() > 1 && allSeen(seen, [&](std::string_view text) { return text == seen[0].text; })) return;
    bits = kBitsOfAPlace;
    for (const auto& [text, test] : seen) bits += 6.0 * (text.size() + 1);
  }

  bool holds(std::string_view text, Reach reach) const override {
    if (text.size() > longest_ || (staysBalanced_ && !isBalanced(text))) return false;
    Context context;
    for (const TextPiece& piece : placedPiecesOf(text)) {
      if (!followers_.at(context).contains(piece.symbol)) return false;
      const auto run = runs_.find(piece.symbol);
      if (run != runs_.end() && !run->second->holds(piece.text, reach)) return false;
      context = {context[1], piece.symbol};
    }
    return true;
  }

  std::string draw(Dice& dice, const Wish& wish) const override {
    const std::size_t enough = dice.size(0, longest_);
    std::string text;
    for (Context context; text.size() <= longest_;) {
      const std::set<std::string>& choices = followers_.at(context);
      const bool ends = text.size() > enough && choices.contains("");
      const std::string symbol = ends ? "" : *std::next(choices.begin(), dice.below(choices.size()));
      if (symbol.empty()) break;
      text += fixed_.contains(symbol) ? fixed_.at(symbol) : runs_.at(symbol)->draw(dice, {wish.reach});
      context = {context[1], symbol};
    }
    return text;
  }

 private:
  using Context = std::array<std::string, 2>;

  /// An empty piece ends them. In a fixed form, such as a date or a command, each place has its own symbol.
  std::vector<TextPiece> placedPiecesOf(std::string_view text) const {
    std::vector<TextPiece> pieces = piecesOf(text, keywords_);
    if (!pieces.empty() && startsOfForms_.contains(pieces[0].symbol)) {
      for (std::size_t at = 1; at < pieces.size(); ++at)
        pieces[at].symbol += fmt::format("\n{}{}", at, pieces[0].symbol);
    }
    pieces.emplace_back();
    return pieces;
  }

  WordSet keywords_;
  bool staysBalanced_;
  std::set<std::string> startsOfForms_;
  std::map<Context, std::set<std::string>> followers_;
  std::map<std::string, std::string> fixed_;
  std::map<std::string, std::shared_ptr<const Values>> runs_;
  std::size_t longest_ = 0;
};

}  // namespace

std::size_t Dice::size(std::size_t least, std::size_t most) {
  constexpr std::array<std::size_t, kScales> kSpreads{2, 5, 12, 100, 5000};
  return least + below(std::min(most - least, kSpreads[scale]) + 1);
}

std::optional<long double> numberIn(std::string_view word) {
  const bool isNegative = word.starts_with('-');
  if (isNegative) word.remove_prefix(1);
  const std::size_t point = word.find('.');
  if (word.empty() || point == 0 || word.ends_with('.') ||
      word.size() > (point == std::string::npos ? 18 : 19))
    return std::nullopt;
  std::int64_t digits = 0;
  for (std::size_t at = 0; at < word.size(); ++at) {
    if (at == point) continue;
    if (classOf(word[at]) != '9') return std::nullopt;
    digits = 10 * digits + (word[at] - '0');
  }
  return static_cast<long double>(isNegative ? -digits : digits) / tenTo(decimalsOf(word));
}

std::shared_ptr<const Values> valuesLike(const SeenValues& seen, Keywords& keywords, bool hasKnownLength) {
  if (!hasKnownLength && areNumbers(seen)) return std::make_shared<Numbers>(seen);
  WordSet own = hasKnownLength ? WordSet() : keywordsAmong(seen, keywords.stated);
  std::set<std::string> outlines;
  for (const auto& [text, test] : seen) outlines.insert(outlineOf(piecesOf(text, own)));
  const bool isOneRun = outlines.size() == 1 && outlines.begin()->size() == 2;
  const bool isGrid = hasKnownLength || (own.empty() && outlines.size() > 3 && haveOneLength(seen));
  if (isOneRun || isGrid)
    return std::make_shared<Characters>(seen, hasKnownLength,
                                        isGrid ? Values::Kind::Grid : Values::Kind::Text);
  keywords.used.insert(own.begin(), own.end());
  return std::make_shared<Phrases>(seen, std::move(own));
}

}  // namespace judge::explain
