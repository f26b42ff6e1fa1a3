#include "explain/format.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace judge::explain {
namespace {

using StepKind = FormatStep::Kind;

/// So many lines or words, the same in every test, are taken to mean different things.
constexpr std::size_t kLongestRecord = 8;

/// The lines of a test, or the words of a line.
struct Specimen {
  Texts texts;
  InputSpot spot;
  std::size_t test = 0;
};
using Specimens = std::vector<Specimen>;

/// One line or word.
struct Sighting {
  std::string_view text;
  InputSpot spot;
  std::size_t test = 0;
};
using Sightings = std::vector<Sighting>;

struct LearntFormat {
  FormatSteps steps;
  double bits = 0;
  bool isOpen = false;  ///< Whether some number of lines or words varies with nothing to announce it.
};

/// The nearest words that stand in the same place before each spot. Of a long line, only the first counts.
std::vector<EarlierWord> wordsBefore(const std::vector<const Earlier*>& spots) {
  constexpr std::size_t kMostWords = 10;
  std::vector<EarlierWord> words;
  for (std::size_t back = 0; back < kMostWords && !spots.empty(); ++back) {
    const auto lacks = [&](std::size_t word) {
      return [=](const Earlier* earlier) { return EarlierWord{back, word}.in(earlier).empty(); };
    };
    const std::size_t most = std::ranges::all_of(spots, lacks(kLongestRecord)) ? kLongestRecord : 1;
    for (std::size_t word = 0; word < most && words.size() < kMostWords; ++word) {
      if (std::ranges::none_of(spots, lacks(word))) words.push_back({back, word});
    }
  }
  return words;
}

/// Finds lists of steps that match the specimens, simplest first. Their items are still empty.
class OutlineSearch {
 public:
  OutlineSearch(const Specimens& specimens, bool mayBeOpen) : specimens_(specimens), mayBeOpen_(mayBeOpen) {}

  std::vector<FormatSteps> run(std::size_t tries) {
    constexpr std::size_t kMostOfAKind = 8;
    std::vector<FormatSteps> counted;
    std::vector<FormatSteps> open;
    int heaviest = 14;
    for (waiting_.emplace(0, FormatSteps()); tries > 0 && !waiting_.empty(); --tries) {
      const auto next = waiting_.extract(waiting_.begin());
      const FormatSteps& steps = next.mapped();
      if (next.key() > heaviest || counted.size() == kMostOfAKind) break;
      const std::size_t whole = visit(steps, next.key());
      if (isOpen(steps)) {
        if (whole == specimens_.size() && open.size() < kMostOfAKind) open.push_back(steps);
      } else if (whole >= enough() && std::ranges::count(steps, StepKind::Loop, &FormatStep::kind) > 0) {
        counted.push_back(steps);
        if (whole == specimens_.size()) heaviest = std::min(heaviest, next.key() + 3);
      }
    }
    counted.insert(counted.end(), open.begin(), open.end());
    return counted;
  }

 private:
  static bool isOpen(const FormatSteps& steps) {
    return std::ranges::any_of(steps,
                               [](const auto& step) { return step.kind == StepKind::Loop && !step.count; });
  }

  /// Teachers' tests have slips, such as a number too many.
  std::size_t enough() const { return specimens_.size() - specimens_.size() / 4; }

  /// Queues each longer list that could match, and returns how many specimens this one matches whole.
  std::size_t visit(const FormatSteps& steps, int weight) {
    SpotStore store;
    std::vector<const Earlier*> ends;
    std::size_t failed = 0;
    std::size_t whole = 0;
    for (const Specimen& specimen : specimens_) {
      FormatWalk walk{steps, specimen.texts, store, specimen.spot};
      if (!walk.matchesStart()) {
        if (isOpen(steps) || specimens_.size() - ++failed < enough()) return 0;
        continue;
      }
      if (walk.taken == specimen.texts.size()) ++whole;
      if (!walk.stoppedEarly) ends.push_back(walk.spot.earlier);
    }
    const auto depth = std::ranges::count(steps, StepKind::Loop, &FormatStep::kind) -
                       std::ranges::count(steps, StepKind::End, &FormatStep::kind);
    const auto offer = [&](const FormatStep& step, int extra) {
      waiting_.emplace(weight + extra, steps)->second.push_back(step);
    };
    if (depth > 0 && steps.back().kind != StepKind::Loop) offer({StepKind::End}, 0);
    if (whole + failed < specimens_.size() || depth > 0) offer({StepKind::Item}, 1);
    if (whole + failed == specimens_.size() || depth == 2 || (depth == 0 && isOpen(steps)))
      return depth == 0 ? whole : 0;
    for (const EarlierWord word : wordsBefore(ends)) {
      if (std::ranges::none_of(ends, [&](const Earlier* end) { return numberIn(word.in(end)).has_value(); }))
        continue;
      for (const int offset : {0, -1, 1})
        offer({.kind = StepKind::Loop, .count = word, .offset = offset}, offset == 0 ? 1 : 3);
    }
    if (mayBeOpen_ && depth == 0 && std::ranges::count(steps, StepKind::Loop, &FormatStep::kind) == 0) {
      for (const std::size_t tail : {0, 1}) offer({.kind = StepKind::Loop, .tail = tail}, 1);
    }
    return depth == 0 ? whole : 0;
  }

  const Specimens& specimens_;
  bool mayBeOpen_;
  std::multimap<int, FormatSteps> waiting_;
};

/// A few short ones, of as many lengths as there are.
Specimens fewOf(Specimens specimens) {
  std::ranges::stable_sort(specimens, {}, [](const Specimen& one) { return one.texts.size(); });
  Specimens few;
  std::size_t total = 0;
  for (Specimen& specimen : specimens) {
    if (few.size() >= 3 && few[few.size() - 3].texts.size() == specimen.texts.size()) continue;
    total += specimen.texts.size();
    if (few.size() == 12 || (few.size() >= 4 && total > 400)) break;
    few.push_back(std::move(specimen));
  }
  return few;
}

/// Those that are records of one length, if nearly all are. The others are slips, or lack an empty list.
Specimens usualOf(const Specimens& specimens) {
  std::map<std::size_t, Specimens> bySize;
  for (const Specimen& one : specimens) {
    if (one.texts.size() > 1 && one.texts.size() <= kLongestRecord) bySize[one.texts.size()].push_back(one);
  }
  for (const auto& [size, alike] : bySize) {
    if (5 * alike.size() >= 4 * specimens.size()) return alike;
  }
  return {};
}

bool isNumeral(std::string_view word) {
  return numberIn(word) || (!word.empty() && word.find_first_not_of("0123456789") == std::string::npos);
}

void noteOrder(Order& order, long double value, long double other) {
  (value < other ? order.less : value > other ? order.greater : order.equal) = true;
  ++order.cases;
}

class FormatLearner {
 public:
  explicit FormatLearner(Keywords& keywords) : keywords_(keywords) {}

  enum class Level { Lines, WordsOfLine, WordsOfInput };

  std::optional<LearntFormat> bestFor(const Specimens& specimens, Level level, bool mayBeOpen) {
    const std::size_t size = specimens[0].texts.size();
    const bool isEven =
        std::ranges::all_of(specimens, [&](const auto& one) { return one.texts.size() == size; });
    if (isEven && size > 0 && size <= kLongestRecord) return filled(FormatSteps(size), specimens, level);
    const Specimens few = fewOf(specimens);
    std::optional<LearntFormat> best;
    for (FormatSteps& steps :
         OutlineSearch(few, mayBeOpen || isEven).run(level == Level::WordsOfLine ? 400 : 6000)) {
      std::optional<LearntFormat> learnt = filled(std::move(steps), few, level);
      // To miss a count is worse than to see one that is not there.
      if (learnt && (!best || std::pair(learnt->isOpen, learnt->bits) < std::pair(best->isOpen, best->bits)))
        best = std::move(learnt);
    }
    if (const Specimens usual = usualOf(specimens); !usual.empty() && (!best || best->isOpen))
      return filled(FormatSteps(usual[0].texts.size()), usual, level);
    return !best || few.size() == specimens.size() ? best : filled(best->steps, specimens, level);
  }

 private:
  /// The turns of one loop, each time that it ran.
  struct LoopRuns {
    std::set<std::size_t> turns;
    std::set<std::string_view> starts;
    std::set<std::string_view> followers;
    std::size_t count = 0;
  };

  /// Learns what the items and loops of `steps` hold. Nothing if the specimens say too little for that.
  std::optional<LearntFormat> filled(FormatSteps steps, const Specimens& specimens, Level level) {
    std::vector<Sightings> sightings(steps.size());
    std::vector<LoopRuns> loops(steps.size());
    LearntFormat learnt;
    bool hasMisfits = false;
    for (const Specimen& specimen : specimens) {
      if (!FormatWalk{steps, specimen.texts, store_, specimen.spot}.matchesAll()) {
        hasMisfits = true;
        learnt.bits += 32;
        for (const std::string_view text : specimen.texts) learnt.bits += 8.0 * (text.size() + 1);
        continue;
      }
      const auto onItem = [&](std::size_t step, std::string_view text, InputSpot spot) {
        sightings[step].push_back({text, spot, specimen.test});
        return true;
      };
      const auto onLoop = [&](std::size_t step, const Texts& starts, std::string_view next) {
        loops[step].turns.insert(starts.size());
        loops[step].starts.insert(starts.begin(), starts.end());
        loops[step].followers.insert(next);
        return ++loops[step].count > 0;
      };
      FormatWalk{steps, specimen.texts, store_, specimen.spot, onItem, onLoop}.matchesAll();
    }
    // Only a count that varies shows that the misfits are slips.
    if (hasMisfits && std::ranges::none_of(loops, [](const LoopRuns& runs) { return runs.turns.size() > 1; }))
      return std::nullopt;
    for (std::size_t at = 0; at < steps.size(); ++at) {
      if (steps[at].kind == StepKind::End) continue;
      if (sightings[at].empty() && loops[at].count == 0) return std::nullopt;
      if (steps[at].kind == StepKind::Loop) {
        fillLoop(steps[at], loops[at], learnt);
      } else {
        steps[at].item = std::make_shared<FormatItem>(level == Level::Lines ? lineOf(sightings[at], learnt)
                                                                            : valueOf(sightings[at], learnt));
      }
    }
    learnt.steps = std::move(steps);
    return learnt;
  }

  static void fillLoop(FormatStep& loop, const LoopRuns& runs, LearntFormat& learnt) {
    loop.fewest = *runs.turns.begin();
    loop.most = *runs.turns.rbegin();
    loop.stride = 0;
    for (const std::size_t turns : runs.turns) loop.stride = std::gcd(loop.stride, turns - loop.fewest);
    loop.marker.reset();
    if (loop.tail > 0 && runs.followers.size() == 1 && !runs.starts.contains(*runs.followers.begin()))
      loop.marker = *runs.followers.begin();
    learnt.bits += loop.offset == 0 ? 4 : 28;
    if (loop.count || loop.stride == 0) return;
    learnt.bits += 16 + runs.count * (6 + std::log2(loop.most - loop.fewest + 1));
    learnt.isOpen = learnt.isOpen || !loop.marker;
  }

  FormatItem lineOf(const Sightings& lines, LearntFormat& learnt) {
    for (const std::string_view separator : {", ", ",", "\t", " "}) {
      Specimens specimens;
      bool areNumerals = true;
      bool isUsed = separator == " ";
      bool isRegular = true;
      for (const auto& [text, spot, test] : lines) {
        const Texts& words = specimens.emplace_back(Specimen{splitBy(text, separator), spot, test}).texts;
        areNumerals = areNumerals && std::ranges::all_of(words, isNumeral);
        isUsed = isUsed || words.size() > 1;
        isRegular = isRegular && text.find("  ") == std::string::npos && text.find('\t') == std::string::npos;
      }
      // In text, uneven spacing may be the very subject of the problem.
      if (!isUsed || !(areNumerals || (separator == " " && isRegular))) continue;
      if (auto words = bestFor(specimens, Level::WordsOfLine, areNumerals)) {
        learnt.bits += words->bits;
        learnt.isOpen = learnt.isOpen || words->isOpen;
        return {std::move(words->steps), std::string(separator)};
      }
    }
    return valueOf(lines, learnt);
  }

  FormatItem valueOf(const Sightings& sightings, LearntFormat& learnt) {
    std::vector<SeenValue> seen;
    std::vector<const Earlier*> spots;
    for (const auto& [text, spot, test] : sightings) {
      seen.push_back({text, test});
      if (spots.empty() || spots.back() != spot.earlier) spots.push_back(spot.earlier);
    }
    const std::vector<EarlierWord> earlier = wordsBefore(spots);
    FormatItem item;
    findLength(item, sightings, earlier);
    item.values = valuesLike(seen, keywords_, item.length.has_value());
    learnt.bits += item.values->bits;

    std::set<std::pair<std::size_t, std::string_view>> different;
    for (const Sighting& one : sightings) different.emplace(one.spot.run, one.text);
    item.neverRepeats = sightings[0].spot.run != 0 && different.size() == sightings.size() &&
                        item.values->kind != Values::Kind::Grid;
    const bool isNumber = item.values->kind == Values::Kind::Number;
    const auto number = [&](std::size_t at) { return isNumber ? numberIn(sightings[at].text).value() : 0; };
    for (std::size_t at = 1; at < sightings.size(); ++at) {
      if (sightings[at].spot.run != 0 && sightings[at].spot.run == sightings[at - 1].spot.run)
        noteOrder(item.toPrevious, number(at), number(at - 1));
    }
    for (const EarlierWord word : isNumber ? earlier : std::vector<EarlierWord>()) {
      Order order;
      for (std::size_t at = 0; at < sightings.size() && !(order.less && order.equal && order.greater); ++at) {
        if (const auto other = numberIn(word.in(sightings[at].spot.earlier)))
          noteOrder(order, number(at), *other);
      }
      if (order.cases == sightings.size()) item.orders.emplace_back(word, order);
    }
    return item;
  }

  static void findLength(FormatItem& item, const Sightings& sightings,
                         const std::vector<EarlierWord>& earlier) {
    const auto isLikeFirst = [&](const Sighting& one) { return one.text.size() == sightings[0].text.size(); };
    // Small numbers often have as many digits as their neighbours.
    const auto isSmallNumber = [](const Sighting& one) { return one.text.size() < 4 && numberIn(one.text); };
    if (std::ranges::all_of(sightings, isLikeFirst) ||
        2 * std::ranges::count_if(sightings, isSmallNumber) > std::ssize(sightings))
      return;
    const bool areNumbers =
        std::ranges::all_of(sightings, [](const auto& one) { return numberIn(one.text).has_value(); });
    for (const bool isStated : {true, false}) {
      for (const EarlierWord word : isStated || !areNumbers ? earlier : std::vector<EarlierWord>()) {
        item.length = word;
        item.lengthIsStated = isStated;
        const auto hasIt = [&](const Sighting& one) {
          return item.lengthAfter(one.spot.earlier) == one.text.size();
        };
        if (4 * std::ranges::count_if(sightings, hasIt) >= 3 * std::ssize(sightings)) return;
      }
    }
    item.length.reset();
  }

  Keywords& keywords_;
  SpotStore store_;
};

/// Whether the first number grows with the input, and so announces a size by a rule that was not found.
bool firstNumberFollowsSize(const Specimens& tests) {
  std::map<long double, std::set<std::size_t>> sizes;
  for (const Specimen& test : tests) {
    const auto first = numberIn(test.texts.at(0));
    if (!first || *first != std::floor(*first)) return false;
    sizes[*first].insert(test.texts.size());
  }
  std::size_t last = 0;
  for (const auto& [first, words] : sizes) {
    if (*words.begin() <= last) return false;
    last = *words.rbegin();
  }
  return sizes.size() >= 4;
}

}  // namespace

std::string_view EarlierWord::in(const Earlier* earlier) const {
  for (std::size_t left = back; left > 0 && earlier != nullptr; --left) earlier = earlier->before;
  if (earlier == nullptr) return {};
  const std::string_view text = earlier->text;
  std::size_t start = 0;
  std::size_t end = 0;
  for (std::size_t passed = 0; passed <= word; ++passed) {
    start = text.find_first_not_of(" \t,", end);
    if (start == std::string::npos) return {};
    end = std::min(text.find_first_of(" \t,", start), text.size());
  }
  return text.substr(start, end - start);
}

std::optional<std::size_t> FormatItem::lengthAfter(const Earlier* earlier) const {
  if (!length) return std::nullopt;
  const std::string_view word = length->in(earlier);
  return lengthIsStated ? static_cast<std::size_t>(std::max(0.0L, numberIn(word).value_or(0))) : word.size();
}

Texts splitBy(std::string_view text, std::string_view separator) {
  const bool isBlank = separator == " ";
  Texts parts;
  for (std::size_t at = 0; at <= text.size() && !text.empty();) {
    const std::size_t end =
        std::min(isBlank ? text.find_first_of(" \t\n", at) : text.find(separator, at), text.size());
    if (end > at || !isBlank) parts.push_back(text.substr(at, end - at));
    at = end + separator.size();
  }
  return parts;
}

std::size_t endOfLoop(const FormatSteps& steps, std::size_t loop) {
  std::size_t at = loop + 1;
  for (; at < steps.size() && steps[at].kind != StepKind::End; ++at) {
    if (steps[at].kind == StepKind::Loop) at = endOfLoop(steps, at);
  }
  return std::min(at, steps.size());
}

std::optional<std::size_t> turnsOf(const FormatStep& loop, const Earlier* earlier, std::size_t most) {
  const std::string_view word = loop.count.value().in(earlier);
  const long double turns = numberIn(word).value_or(-9) + loop.offset;
  if (turns < 0 || turns > most || word.find('.') != std::string::npos) return std::nullopt;
  return static_cast<std::size_t>(turns);
}

bool FormatWalk::follow(std::size_t first, std::size_t last) {
  for (std::size_t at = first; at < last; ++at) {
    if (steps[at].kind == StepKind::Loop) {
      const std::size_t end = endOfLoop(steps, at);
      if (!followLoop(at, end)) return false;
      at = end;
    } else {
      if (taken == texts.size() || (onItem && !onItem(at, texts[taken], spot))) return false;
      spot = store.after(spot, texts[taken++]);
    }
  }
  return true;
}

bool FormatWalk::followLoop(std::size_t loop, std::size_t end) {
  const FormatStep& step = steps[loop];
  const auto turns = step.count ? turnsOf(step, spot.earlier, texts.size() - taken) : std::nullopt;
  if (step.count && !turns) return false;
  const InputSpot outside = spot;
  const InputSpot inside{spot.earlier, ++store.runs};
  Texts starts;
  while (turns ? starts.size() < *turns : taken + step.tail < texts.size()) {
    if (taken == texts.size() || starts.size() > texts.size()) return false;
    starts.push_back(texts[taken]);
    spot = inside;
    if (!follow(loop + 1, end)) return false;
    if (end == steps.size()) return true;
  }
  spot = outside;
  stoppedEarly = end == steps.size();
  return (turns || taken + step.tail == texts.size()) &&
         (!onLoop || onLoop(loop, starts, taken < texts.size() ? texts[taken] : ""));
}

FormatSteps formatOf(const Texts& inputs, Keywords& keywords) {
  Specimens lines;
  Specimens words;
  for (const std::string_view input : inputs) {
    lines.push_back({splitBy(input, "\n"), {}, lines.size()});
    words.push_back({splitBy(input, " "), {}, words.size()});
  }
  FormatLearner learner(keywords);
  const auto byLines = learner.bestFor(lines, FormatLearner::Level::Lines, true);
  if (byLines && !byLines->isOpen) return byLines->steps;
  // Tests that are read with scanf often break their lines in different places.
  const bool hasBreaks =
      std::ranges::any_of(lines, [](const Specimen& test) { return test.texts.size() > 1; });
  const auto byWords =
      hasBreaks ? learner.bestFor(words, FormatLearner::Level::WordsOfInput, false) : std::nullopt;
  if (byWords && (!byLines || byWords->bits < byLines->bits))
    return {{.item = std::make_shared<FormatItem>(FormatItem{byWords->steps, " "})}};
  return byLines && !firstNumberFollowsSize(words) ? byLines->steps : FormatSteps();
}

}  // namespace judge::explain
