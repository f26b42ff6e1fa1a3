#pragma once

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/thread_pool.hpp"
#include "package/problem.hpp"

namespace judge::authoring {

/// The fault of a solution whose answer is in `file`, and not in what it prints.
inline std::string writesItsAnswer(const package::PackageProgram& solution, const std::string& file) {
  return fmt::format(
      "{} writes its answer to the file {}, and this test compares only what is printed; a test in "
      "grading.yaml can check the file with 'expect_files'",
      solution.name, printableLine(file));
}

/// Runs `step` on each index in parallel, and returns the messages that are not empty, in order. Past the
/// first few, one more line counts the rest.
inline std::vector<std::string> faultsOfEach(ThreadPool& pool, std::size_t count,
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
