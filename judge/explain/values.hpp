#pragma once

#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "base/words.hpp"

namespace judge::explain {

/// How far a new input may stray from the tests.
enum class Reach {
  Strict,  ///< It keeps every range and rule that all the tests keep.
  Loose,   ///< It may break a rule that a few tests could keep by chance.
  Beyond   ///< Its numbers may also be a little larger than any in the tests.
};

/// The random choices of one new input. They are the same with every standard library.
class Dice {
 public:
  static constexpr std::size_t kScales = 5;

  Dice(std::uint64_t seed, std::size_t chosenScale) : scale(chosenScale), random_(seed) {}

  std::uint64_t below(std::uint64_t count) { return random_() % count; }
  bool oneIn(std::uint64_t count) { return below(count) == 0; }
  /// From `least` to `most`, and near `least` at a small scale.
  std::size_t size(std::size_t least, std::size_t most);
  /// A number that stays the same for `owner`, so that all of a list can be large, or alike.
  std::uint64_t habitOf(const void* owner) { return habits_.try_emplace(owner, random_()).first->second; }

  const std::size_t scale;  ///< 0 for the smallest inputs.
  long double lastNumber = 0;

 private:
  std::mt19937_64 random_;
  std::map<const void*, std::uint64_t> habits_;
};

/// A plain decimal number of at most 18 digits.
std::optional<long double> numberIn(std::string_view word);

/// What the rest of an input asks of a value.
struct Wish {
  Reach reach = Reach::Strict;
  long double least = -1e18L;
  long double most = 1e18L;
  bool fromTop = false;  ///< Smaller values must follow.
  std::optional<std::size_t> length;
  std::string without;  ///< Characters to leave out.
};

/// The values that one place of an input may hold.
class Values {
 public:
  enum class Kind { Number, Text, Grid };

  virtual ~Values() = default;
  virtual bool holds(std::string_view text, Reach reach) const = 0;
  /// It may miss the wish, or fall outside: the caller checks, and draws again.
  virtual std::string draw(Dice& dice, const Wish& wish) const = 0;

  Kind kind = Kind::Text;
  double bits = 0;  ///< To write down the tests' values, given this. The best guess at a format needs fewest.
};

struct SeenValue {
  std::string_view text;
  std::size_t test = 0;
};

/// Words that belong to the format, such as commands. No other word of a test is ever drawn.
struct Keywords {
  WordSet stated;  ///< Those that the reference solution spells out.
  WordSet used;    ///< Those that the values took, stated or often repeated.
};

/// The narrowest description of `seen`, which is not empty. With `hasKnownLength`, each wish has a length.
std::shared_ptr<const Values> valuesLike(const std::vector<SeenValue>& seen, Keywords& keywords,
                                         bool hasKnownLength);

}  // namespace judge::explain
