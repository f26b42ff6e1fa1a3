#pragma once

#include "base/units.hpp"
#include "report/class_results.hpp"
#include "report/problem_tally.hpp"

namespace judge::report {

/// report.html. Each submission is inert text in it until somebody opens it, so a large class stays quick.
class ClassPage {
 public:
  static constexpr std::uint64_t kMaxSubmissionsBytes = 128 * kMiB;

  ClassPage(const ClassResults& results, Spool& spool);

  /// Threads may add different cells at once. `sources` is the verdict's sourcesHtml().
  void add(std::size_t cell, const Verdict& verdict, const std::string& sources);

  /// Submissions past `maxBytes` are left out, and the page points to their verdict files.
  void write(const fs::path& file, std::uint64_t maxBytes = kMaxSubmissionsBytes) const;

 private:
  const ClassResults& results_;
  Spool& spool_;
  std::vector<Spool::Piece> submissions_;
  std::vector<ProblemTally> tallies_;
};

}  // namespace judge::report
