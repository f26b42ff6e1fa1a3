#include "report/problem_tally.hpp"

#include <algorithm>
#include <tuple>

#include "report/wording.hpp"

namespace judge::report {

void ProblemTally::add(std::size_t cell, const Verdict& verdict, Spool::Piece counterexample) {
  if (verdict.verdict == Result::JE) return;
  const std::lock_guard lock(mutex_);
  std::vector<std::uint32_t> failed;
  for (std::size_t position = 0; position < verdict.tests.size(); ++position) {
    const TestResult& result = verdict.tests[position];
    if (result.verdict == Result::Skipped || verdict.verdict == Result::CE) continue;
    const auto [entry, isNew] = testIndex_.try_emplace(result.name, tests_.size());
    if (isNew) tests_.push_back({result.name, position});
    Test& test = tests_[entry->second];
    test.position = std::min(test.position, position);
    ++test.ran;
    if (result.verdict == Result::AC) {
      ++test.passed;
    } else {
      failed.push_back(entry->second);
    }
  }
  if (failed.empty() && verdict.verdict != Result::CE) return;

  Group& group = groups_[failed];
  group.cells.push_back(cell);
  if (!verdict.explanation || !verdict.explanation->counterexample) return;
  const std::pair rank(verdict.explanation->counterexample->input.size(), cell);
  if (group.shortestInputAndCell && *group.shortestInputAndCell < rank) return;
  group.shortestInputAndCell = rank;
  group.counterexample = counterexample;
}

std::vector<ProblemTally::Test> ProblemTally::tests() const {
  std::vector<Test> sorted = tests_;
  std::ranges::sort(sorted, {}, [](const Test& test) { return std::tie(test.position, test.name); });
  return sorted;
}

std::vector<ProblemTally::SameFailure> ProblemTally::commonestFailures(std::size_t count) const {
  using Ranked = std::tuple<std::ptrdiff_t, std::size_t, const decltype(groups_)::value_type*>;
  std::vector<Ranked> ranked;
  ranked.reserve(groups_.size());
  for (const auto& entry : groups_) {
    ranked.emplace_back(-std::ssize(entry.second.cells), std::ranges::min(entry.second.cells), &entry);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(count, ranked.size()));

  std::vector<SameFailure> failures;
  for (const auto& [size, firstCell, entry] : ranked) {
    const Group& group = entry->second;
    SameFailure failure{.cells = group.cells, .counterexample = group.counterexample};
    failure.exampleCell = group.shortestInputAndCell ? group.shortestInputAndCell->second : firstCell;
    for (const std::uint32_t test : entry->first) failure.tests.push_back(tests_[test].name);
    std::ranges::sort(failure.cells);
    failures.push_back(std::move(failure));
  }
  return failures;
}

}  // namespace judge::report
