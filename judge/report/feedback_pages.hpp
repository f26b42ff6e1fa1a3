#pragma once

#include "report/results_folder.hpp"
#include "report/spool.hpp"

namespace judge::report {

/// A page for each student, in the outline's language, with only that student's work and no secret. It has no
/// script.
class FeedbackPages {
 public:
  FeedbackPages(const ClassResults& results, Spool& spool);

  /// Threads may add different cells at once. `sources` is the verdict's sourcesHtml().
  void add(std::size_t cell, const Verdict& verdict, const std::string& sources);

  /// `shown` has each student's mark as they may know it. The page of one that is held has no result either.
  void write(const ResultsFolder& folder, const std::vector<Mark>& shown) const;
  std::string pageOf(std::size_t student, const Mark& shown) const;

  /// One page for the members of a team who have marks of their own. Where those differ it shows none of
  /// them, and where their work differs there is no such page.
  std::optional<std::string> sharedPage(const Student& team, const std::vector<std::size_t>& members,
                                        const std::vector<Mark>& shown) const;

 private:
  struct Section {
    Spool::Piece submission;
    Spool::Piece sources;
    Spool::Piece firstFix;
  };

  /// With no `mark`, it has only the work and its results.
  std::string pageOf(std::size_t student, const Student& reader, const Mark* mark,
                     std::span<const UnmatchedFile> unmatched) const;
  /// That of the problem where the student's work lost most.
  std::string firstFixOf(std::size_t student, const Mark& shown) const;

  const ClassResults& results_;
  Spool& spool_;
  std::vector<Section> sections_;
};

/// Whether the judge wrote this file as this student's page, in any language.
bool isFeedbackPageOf(const fs::path& file, const std::string& student);

}  // namespace judge::report
