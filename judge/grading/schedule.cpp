#include "grading/schedule.hpp"

#include <numeric>

#include "base/error.hpp"

namespace judge::grading {
namespace {

struct HeaderUse {
  const build::Language* language = nullptr;
  build::HeaderSet headers;
};

std::vector<HeaderUse> headersToBuild(Workbench& bench, const std::vector<HeaderUse>& wanted) {
  std::map<const build::Language*, std::vector<build::HeaderSet>> byLanguage;
  for (const HeaderUse& use : wanted) {
    if (!use.headers.empty()) byLanguage[use.language].push_back(use.headers);
  }
  std::vector<HeaderUse> toBuild;
  for (const auto& [language, programs] : byLanguage) {
    const auto built = bench.builder.headers().built(bench.builder.toolchain(*language));
    for (const build::HeaderSet& headers : build::setsWorthBuilding(programs, built, bench.pool.size())) {
      toBuild.push_back({language, headers});
    }
  }
  return toBuild;
}

}  // namespace

void forEachProgram(Workbench& bench, std::size_t count,
                    const std::function<build::BuildRequest(std::size_t)>& requestOf,
                    const std::function<void(std::size_t)>& work) {
  std::vector<HeaderUse> wanted(count);
  bench.pool.forEach(count, [&](std::size_t index) {
    try {
      const build::BuildRequest request = requestOf(index);
      wanted[index] = {request.language, bench.builder.headersWanted(request)};
    } catch (const std::exception&) {
      return;  // `work` meets the same fault, and reports it.
    }
  });
  const std::vector<HeaderUse> toBuild = headersToBuild(bench, wanted);

  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  // With no header to wait for, the slowest go first, so that the cores finish together.
  const int direction = toBuild.empty() ? -1 : 1;
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return direction * build::costOf(wanted[a].headers) < direction * build::costOf(wanted[b].headers);
  });
  bench.pool.forEach(toBuild.size() + count, [&](std::size_t step) {
    if (step >= toBuild.size()) return work(order[step - toBuild.size()]);
    try {
      bench.builder.headers().build(bench.builder.toolchain(*toBuild[step].language), toBuild[step].headers);
    } catch (const JudgeError&) {
      return;  // The programs compile without it.
    }
  });
}

}  // namespace judge::grading
