#pragma once

#include <deque>
#include <functional>

#include "explain/values.hpp"

// A format is a list of steps over the lines of an input, and each line is a list of steps over its words.

namespace judge::explain {

/// The lines and words that came earlier, the latest first. Those of a finished loop are gone.
struct Earlier {
  const Earlier* before = nullptr;
  std::string_view text;
};

/// Names a word among them.
struct EarlierWord {
  std::size_t back = 0;
  std::size_t word = 0;

  /// Empty if there is none.
  std::string_view in(const Earlier* earlier) const;
};

/// How a value compared with another in every test.
struct Order {
  bool less = false;
  bool equal = false;
  bool greater = false;
  std::size_t cases = 0;
};

struct FormatItem;

struct FormatStep {
  enum class Kind { Item, Loop, End };

  Kind kind = Kind::Item;
  std::shared_ptr<const FormatItem> item;

  std::optional<EarlierWord> count;  ///< The number that announces a loop's turns, if one does.
  int offset = 0;                    ///< Added to it.
  std::size_t tail = 0;              ///< Without a count, the loop ends when so many items are left.
  std::size_t fewest = 0;            ///< Its turns are this, and more by multiples of `stride`.
  std::size_t most = 0;
  std::size_t stride = 0;
  std::optional<std::string> marker;  ///< What follows the loop, and so cannot start a turn.
};

using FormatSteps = std::vector<FormatStep>;

/// A line of `words`, or else one value.
struct FormatItem {
  FormatSteps words;
  std::string separator;

  std::shared_ptr<const Values> values;
  std::vector<std::pair<EarlierWord, Order>> orders;
  Order toPrevious;                   ///< Against its value in the loop's turn before.
  bool neverRepeats = false;          ///< Within one run of the loop.
  std::optional<EarlierWord> length;  ///< A number that states its length, or a word that has it.
  bool lengthIsStated = false;

  std::optional<std::size_t> lengthAfter(const Earlier* earlier) const;
};

/// Where a line or word stands.
struct InputSpot {
  const Earlier* earlier = nullptr;
  std::size_t run = 0;  ///< Tells the runs of the innermost loop apart; 0 outside any loop.
};

/// Keeps what spots refer to.
struct SpotStore {
  std::deque<Earlier> earlier;
  std::size_t runs = 0;

  InputSpot after(InputSpot spot, std::string_view text) {
    return {&earlier.emplace_back(Earlier{spot.earlier, text}), spot.run};
  }
};

using Texts = std::vector<std::string_view>;

/// A space as `separator` stands for any run of blanks.
Texts splitBy(std::string_view text, std::string_view separator);

/// The step that ends the loop at `loop`, or the size of `steps`.
std::size_t endOfLoop(const FormatSteps& steps, std::size_t loop);

/// The turns that a counted loop takes, unless its count is no whole number from 0 to `most`.
std::optional<std::size_t> turnsOf(const FormatStep& loop, const Earlier* earlier, std::size_t most);

/// Matches steps with lines or words. A loop without an End gets only its first turn.
struct FormatWalk {
  const FormatSteps& steps;
  const Texts& texts;
  SpotStore& store;
  InputSpot spot;
  /// Each gets the index of the step, and may refuse. `starts` holds the first text of each turn.
  std::function<bool(std::size_t step, std::string_view text, InputSpot spot)> onItem = {};
  std::function<bool(std::size_t step, const Texts& starts, std::string_view next)> onLoop = {};
  std::size_t taken = 0;
  bool stoppedEarly = false;  ///< At a loop that has neither an End nor a turn.

  bool matchesStart() { return follow(0, steps.size()); }
  bool matchesAll() { return matchesStart() && taken == texts.size(); }

 private:
  bool follow(std::size_t first, std::size_t last);
  bool followLoop(std::size_t loop, std::size_t end);
};

/// The format that describes the inputs best, as steps over their lines. None is empty or ends with a blank.
FormatSteps formatOf(const Texts& inputs, Keywords& keywords);

}  // namespace judge::explain
