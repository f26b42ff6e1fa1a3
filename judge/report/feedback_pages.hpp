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

 private:
  struct Section {
    Spool::Piece submission;
    Spool::Piece sources;
    Spool::Piece firstFix;
  };

  /// That of the problem where the student's work lost most.
  std::string firstFixOf(std::size_t student, const Mark& shown) const;

  const ClassResults& results_;
  Spool& spool_;
  std::vector<Section> sections_;
};

/// Whether the judge wrote this file as this student's page, in any language.
bool isFeedbackPageOf(const fs::path& file, const std::string& student);

/// Whether Moodle's numbers are known for any of these students.
bool hasMoodleParticipants(const std::vector<Student>& students);

/// The students' feedback pages in `folder`, under the names by which Moodle gives each to its participant.
std::string feedbackZip(const std::vector<Student>& students, const ResultsFolder& folder);

}  // namespace judge::report
