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

  /// The submissions that fail exactly the same tests.
  struct SameFailure {
    std::vector<std::string> tests;  ///< None for those that do not compile.
    std::vector<std::size_t> cells;
    Spool::Piece counterexample;  ///< The one with the shortest input.
    std::size_t exampleCell = 0;  ///< Whose it is, or else the first.
  };

  /// Thread-safe. `counterexample` is where the verdict's own, if it has one, was put.
  void add(std::size_t cell, const Verdict& verdict, Spool::Piece counterexample);

  /// In the order in which they run.
  std::vector<Test> tests() const;

  /// The `count` largest groups, largest first.
  std::vector<SameFailure> commonestFailures(std::size_t count) const;
  std::size_t failureCount() const { return groups_.size(); }

 private:
  struct Group {
    std::vector<std::size_t> cells;
    std::optional<std::pair<std::size_t, std::size_t>> shortestInputAndCell;
    Spool::Piece counterexample;
  };

  std::mutex mutex_;
  std::vector<Test> tests_;
  std::unordered_map<std::string, std::uint32_t> testIndex_;
  std::map<std::vector<std::uint32_t>, Group> groups_;
};

}  // namespace judge::report
