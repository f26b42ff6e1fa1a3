#pragma once

#include <map>
#include <mutex>
#include <unordered_map>

#include "model/verdict.hpp"
#include "report/spool.hpp"

namespace judge::report {

/// How a class did on the tests of one problem. The result does not depend on the order of the verdicts.
class ProblemTally {
 public:
  struct Test {
    std::string name;
    std::size_t position = 0;
    std::size_t passed = 0;
    std::size_t ran = 0;
  };

  /// Where what a page shows of one submission's explanation was put.
  struct Example {
    std::size_t cell = 0;
    Spool::Piece summary;
    Spool::Piece counterexample;
  };

  /// The submissions whose explanations give one cause, or that have none and fail exactly the same tests.
  struct Mistake {
    std::string cause;
    std::vector<std::size_t> cells;
    std::vector<std::string> tests;  ///< Those that each of them fails.
    Example example;  ///< With the shortest counterexample that each of them fails, or else with none.
  };

  /// Thread-safe.
  void add(const Verdict& verdict, const Example& example);

  /// In the order in which they run.
  std::vector<Test> tests() const;

  /// The `count` largest groups, largest first.
  std::vector<Mistake> commonestMistakes(std::size_t count) const;
  std::size_t mistakeCount() const { return groups_.size(); }

 private:
  using TestSet = std::vector<std::uint32_t>;

  struct Input {
    std::size_t failedBy = 0;
    std::size_t bytes = 0;
    std::optional<Example> shownBy;  ///< The first whose own counterexample it is.
  };

  struct Group {
    std::vector<std::size_t> cells;
    TestSet failedByAll;
    Example first;
    std::map<std::string, Input> inputs;  ///< By their SHA-256.
  };

  TestSet countTests(const Verdict& verdict);
  static Example exampleOf(const Group& group);

  std::mutex mutex_;
  std::vector<Test> tests_;
  std::unordered_map<std::string, std::uint32_t> testIndex_;
  std::map<std::pair<std::string, TestSet>, Group> groups_;
};

}  // namespace judge::report
