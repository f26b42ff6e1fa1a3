#include "authoring/each_test.hpp"

#include "base/error.hpp"

namespace judge::authoring {

std::vector<std::string> faultsOfEach(ThreadPool& pool, std::size_t count,
                                      const std::function<std::string(std::size_t)>& step) {
  constexpr std::size_t kMostShown = 10;
  std::vector<std::string> faults(count);
  pool.forEach(count, [&](std::size_t index) { faults[index] = step(index); });
  std::erase(faults, "");
  if (const std::size_t all = faults.size(); all > kMostShown) {
    faults.resize(kMostShown);
    faults.push_back(fmt::format("and {} more like these", all - kMostShown));
  }
  return faults;
}

}  // namespace judge::authoring
