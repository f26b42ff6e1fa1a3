#pragma once

#include "report/class_results.hpp"
#include "report/spool.hpp"

namespace judge::report {

/// junit.xml: a suite for each submission and a case for each test.
class JunitReport {
 public:
  /// GitLab ignores a file of 30 MB.
  static constexpr std::uint64_t kMaxBytes = 28'000'000;

  JunitReport(const ClassResults& results, Spool& spool);

  /// Threads may add different cells at once.
  void add(std::size_t cell, const Verdict& verdict);

  /// If the cases would take more than `maxBytes`, there is one for each submission instead.
  void write(const fs::path& file, std::uint64_t maxBytes = kMaxBytes) const;

 private:
  class Suite;

  struct SpooledSuite {
    Spool::Piece xml;
    int tests = 0;
    int failures = 0;
    int errors = 0;
    int skipped = 0;
  };

  const ClassResults& results_;
  Spool& spool_;
  std::vector<SpooledSuite> suites_;
};

}  // namespace judge::report
