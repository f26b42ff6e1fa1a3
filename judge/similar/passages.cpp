#include "similar/passages.hpp"

#include <algorithm>
#include <tuple>

namespace judge::similar {
namespace {

/// In terms. Less than this is an idiom, such as the head of a loop, and does not break a passage.
constexpr std::size_t kIgnoredStretch = 30;
constexpr std::size_t kShortestRun = 6;
constexpr std::size_t kWidestGap = 16;
constexpr std::size_t kShortestPassage = 16;
/// These bound the time for a program that repeats itself, such as a table.
constexpr std::ptrdiff_t kMostPlacesTried = 64;
constexpr std::size_t kLongestRepeat = 500;

}  // namespace

/// Terms that agree in both programs.
struct Searchable::Run {
  std::size_t a;
  std::size_t b;
  std::size_t size;
};

Searchable::Searchable(const SourceFiles& files, const std::unordered_set<Phrase>& ignored)
    : outline_(outlineOf(files)), isIgnored_(outline_.size()) {
  for (std::size_t at = 0; at < outline_.size(); ++at) {
    shapes_.push_back(shapeAt(outline_, at, kShortShape));
    if (ignored.contains(shapeAt(outline_, at, kLongShape)))
      std::fill_n(isIgnored_.begin() + at, kLongPhrase, true);
  }
  for (std::size_t at = 0, end = 0; at < outline_.size(); at = end + 1) {
    end = std::find(isIgnored_.begin() + at, isIgnored_.end(), false) - isIgnored_.begin();
    if (end - at >= kIgnoredStretch)
      std::fill(shapes_.begin() + (at - std::min(at, kShortPhrase - 1)), shapes_.begin() + end, 0);
  }
  for (std::size_t at = 0; at < shapes_.size(); ++at) {
    if (shapes_[at] != 0) places_.emplace_back(shapes_[at], at);
  }
  std::ranges::sort(places_);
}

/// The longest are taken first, and each keeps what no longer one has taken.
std::vector<Searchable::Run> Searchable::runsWith(const Searchable& other) const {
  const auto agree = [&](std::size_t a, std::size_t b) {
    return a < shapes_.size() && b < other.shapes_.size() && shapes_[a] != 0 &&
           shapes_[a] == other.shapes_[b];
  };
  std::vector<Run> found;
  for (const auto& [shape, a] : places_) {
    const auto first = std::ranges::lower_bound(other.places_, std::pair(shape, std::size_t(0)));
    const auto last = std::ranges::lower_bound(other.places_, std::pair(shape + 1, std::size_t(0)));
    const std::size_t most = last - first > kMostPlacesTried ? kLongestRepeat : shapes_.size();
    for (auto place = first; place != last && place - first < kMostPlacesTried; ++place) {
      const std::size_t b = place->second;
      if (agree(a - 1, b - 1)) continue;
      std::size_t count = 1;
      while (count < most && agree(a + count, b + count)) ++count;
      if (count + kShortPhrase > kShortestRun) found.push_back({a, b, count + kShortPhrase - 1});
    }
  }
  std::ranges::sort(found, {}, [](const Run& run) { return std::tuple(~run.size, run.a, run.b); });
  std::vector<bool> takenA(outline_.size());
  std::vector<bool> takenB(other.outline_.size());
  std::vector<Run> runs;
  for (const Run& run : found) {
    for (std::size_t from = 0, end = 0; from < run.size; from = ++end) {
      while (end < run.size && !takenA[run.a + end] && !takenB[run.b + end]) ++end;
      if (end - from < kShortestRun) continue;
      runs.push_back({run.a + from, run.b + from, end - from});
      std::fill_n(takenA.begin() + run.a + from, end - from, true);
      std::fill_n(takenB.begin() + run.b + from, end - from, true);
    }
  }
  std::ranges::sort(runs, {}, &Run::a);
  return runs;
}

std::vector<Passage> Searchable::passagesWith(const Searchable& other) const {
  const std::vector<Run> runs = runsWith(other);
  const auto follows = [&](const Run& run, const Run& last) {
    return run.a - (last.a + last.size) <= kWidestGap && run.b >= last.b + last.size &&
           run.b - (last.b + last.size) <= kWidestGap && outline_[run.a].file == outline_[last.a].file &&
           other.outline_[run.b].file == other.outline_[last.b].file;
  };
  const auto linesOf = [](const Outline& outline, std::size_t first, std::size_t end) {
    return LineRange{outline[first].file, outline[first].firstLine, outline[end - 1].lastLine};
  };
  std::vector<Passage> passages;
  for (std::size_t first = 0, next = 0; first < runs.size(); first = next) {
    std::size_t terms = 0;
    for (; next < runs.size() && (next == first || follows(runs[next], runs[next - 1])); ++next)
      terms += std::count(isIgnored_.begin() + runs[next].a,
                          isIgnored_.begin() + runs[next].a + runs[next].size, false);
    const Run& last = runs[next - 1];
    if (terms < kShortestPassage) continue;
    passages.push_back({linesOf(outline_, runs[first].a, last.a + last.size),
                        linesOf(other.outline_, runs[first].b, last.b + last.size)});
  }
  return passages;
}

}  // namespace judge::similar
