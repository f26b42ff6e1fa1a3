#pragma once

#include "report/results_folder.hpp"
#include "report/spool.hpp"

namespace judge::report {

/// A page for each student, with only that student's work and no secret. It has no script.
class FeedbackPages {
 public:
  FeedbackPages(const ClassResults& results, Spool& spool);

  /// Threads may add different cells at once. `sources` is the verdict's sourcesHtml().
  void add(std::size_t cell, const Verdict& verdict, const std::string& sources);

  void write(const ResultsFolder& folder) const;

 private:
  std::string pageOf(std::size_t student) const;

  const ClassResults& results_;
  Spool& spool_;
  std::vector<Spool::Piece> sections_;
};

/// How the page of this student starts.
std::string feedbackPageStart(const std::string& student);

}  // namespace judge::report
