#include "explain/cover.hpp"

#include <algorithm>
#include <optional>

namespace judge::explain {
namespace {

struct CoverSearch {
  const std::vector<std::set<std::size_t>>& sets;
  std::vector<std::size_t> chosen;
  std::optional<std::vector<std::size_t>> best;
  int stepsLeft = 5000;

  /// Some chosen set must hold the first item that is left. Those that hold the most are tried first.
  void cover(const std::set<std::size_t>& left) {
    if (best && (chosen.size() >= best->size() || --stepsLeft < 0)) return;
    if (left.empty()) {
      best = chosen;
      return;
    }
    std::vector<std::pair<std::set<std::size_t>, std::size_t>> choices;
    for (std::size_t index = 0; index < sets.size(); ++index) {
      if (!sets[index].contains(*left.begin())) continue;
      std::erase_if(choices.emplace_back(left, index).first,
                    [&](std::size_t item) { return sets[index].contains(item); });
    }
    std::ranges::stable_sort(choices, {}, [](const auto& choice) { return choice.first.size(); });
    for (const auto& [rest, index] : choices) {
      chosen.push_back(index);
      cover(rest);
      chosen.pop_back();
    }
  }
};

}  // namespace

std::vector<std::size_t> smallestCover(const std::vector<std::set<std::size_t>>& sets) {
  std::set<std::size_t> items;
  for (const std::set<std::size_t>& set : sets) items.insert(set.begin(), set.end());
  CoverSearch search{sets};
  search.cover(items);
  std::vector<std::size_t> cover = search.best.value();
  std::ranges::sort(cover);
  return cover;
}

}  // namespace judge::explain
