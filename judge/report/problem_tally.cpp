#include "report/problem_tally.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/hash.hpp"

namespace judge::report {

ProblemTally::TestSet ProblemTally::countTests(const Verdict& verdict) {
  TestSet failed;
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
  std::ranges::sort(failed);
  return failed;
}

void ProblemTally::add(const Verdict& verdict, const Example& example) {
  if (verdict.verdict == Result::JE) return;
  const std::lock_guard lock(mutex_);
  const TestSet failed = countTests(verdict);
  if (failed.empty() && verdict.verdict != Result::CE) return;

  const Annotation* explanation = verdict.first(Annotation::Explanation);
  const std::string cause = explanation != nullptr ? explanation->name : "";
  Group& group = groups_[{cause, cause.empty() ? failed : TestSet()}];
  if (group.cells.empty()) group.failedByAll = failed;
  if (group.cells.empty() || example.cell < group.first.cell) group.first = example;
  group.cells.push_back(example.cell);
  std::erase_if(group.failedByAll,
                [&](std::uint32_t test) { return !std::ranges::binary_search(failed, test); });
  if (explanation == nullptr) return;

  std::set failedInputs(explanation->alsoFails.begin(), explanation->alsoFails.end());
  if (const auto& own = explanation->counterexample) {
    Input& input = group.inputs[*failedInputs.insert(sha256(own->input)).first];
    input.bytes = own->input.size();
    if (!input.shownBy || example.cell < input.shownBy->cell) input.shownBy = example;
  }
  for (const std::string& hash : failedInputs) ++group.inputs[hash].failedBy;
}

std::vector<ProblemTally::Test> ProblemTally::tests() const {
  std::vector<Test> sorted = tests_;
  std::ranges::sort(sorted, {}, [](const Test& test) { return std::tie(test.position, test.name); });
  return sorted;
}

ProblemTally::Example ProblemTally::exampleOf(const Group& group) {
  Example example{group.first.cell, group.first.summary};
  std::size_t shortest = std::string::npos;
  for (const auto& [hash, input] : group.inputs) {
    if (!input.shownBy || input.failedBy < group.cells.size() || input.bytes >= shortest) continue;
    shortest = input.bytes;
    example = *input.shownBy;
  }
  return example;
}

std::vector<ProblemTally::Mistake> ProblemTally::commonestMistakes(std::size_t count) const {
  using Ranked = std::tuple<std::ptrdiff_t, std::size_t, const decltype(groups_)::value_type*>;
  std::vector<Ranked> ranked;
  ranked.reserve(groups_.size());
  for (const auto& entry : groups_)
    ranked.emplace_back(-std::ssize(entry.second.cells), entry.second.first.cell, &entry);
  std::ranges::sort(ranked);
  ranked.resize(std::min(count, ranked.size()));

  std::vector<Mistake> mistakes;
  for (const auto& [size, firstCell, entry] : ranked) {
    const Group& group = entry->second;
    Mistake mistake{.cause = entry->first.first, .cells = group.cells, .example = exampleOf(group)};
    for (const std::uint32_t test : group.failedByAll) mistake.tests.push_back(tests_[test].name);
    std::ranges::sort(mistake.tests);
    std::ranges::sort(mistake.cells);
    mistakes.push_back(std::move(mistake));
  }
  return mistakes;
}

}  // namespace judge::report
