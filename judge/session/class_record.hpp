#pragma once

#include "course/mark_sheet.hpp"
#include "session/pipeline.hpp"
#include "session/term_record.hpp"

namespace judge::session {

/// A pulled assignment's setting: its worksheet had teams, although the work was read as each student's own.
inline const std::string kTeamsOnSite = "teams_on_site";

/// A class in a store in memory, for the session's problems and assignment: a copy of a server's data folder,
/// or what a download holds.
class ClassRecord {
 public:
  /// `roster` is a sheet, or empty.
  ClassRecord(Session& session, const fs::path& path, const fs::path& roster = {});
  /// The one source that the operator names.
  ClassRecord(Session& session, const Submission& source);
  /// Its term reads its store.
  ClassRecord(const ClassRecord&) = delete;

  /// Before chooseWork(): takes deadlines and drafts from `file`, if that is Moodle's worksheet.
  void followWorksheet(const fs::path& file);
  /// Before a download is stored: a time that may be another upload's leaves the work only known as late.
  void dropTimesOfLaterUploads();

  /// The attempts that count, by student and problem. Where that depends on scores, they are graded first if
  /// the session `mayRun` programs, and otherwise what has no score is passed over. Completes outline().
  std::vector<Work> chooseWork(bool mayRun);
  /// The rules for the marks. `informed` is outline() with what a gradebook adds.
  course::MarkSheet markSheet(const ClassOutline& informed) const;

  /// An OperatorError while the assignment holds back what --public would show.
  void requirePublishable() const;
  /// An OperatorError if the marks may depend on commits that no pull has stored.
  void requireSameDeadlines() const;

  bool isServed() const { return served_.has_value(); }
  const ClassOutline& outline() const { return outline_; }
  /// Null without free late days.
  const TermRecord::Shared& term() const { return term_; }
  const store::Store& store() const { return store_; }
  SubmittedFiles read(const Attempt& attempt) const;

 private:
  void add(const Class& found);
  void addPulledTeams();
  void gradeWhatDecides(const course::AttemptPolicy& policy);

  Session& session_;
  store::Store store_;
  ClassOutline outline_;
  std::optional<course::AttemptPolicy> served_;
  TermRecord::Shared term_;
};

/// The rules for the marks of a download or its shards. `informed` is as for ClassRecord::markSheet().
course::AttemptPolicy policyForMarks(const Session& session, const ClassOutline& informed,
                                     const TermRecord::Shared& term);

/// An OperatorError unless the session's assignment chooses the attempts that were graded for `outline`.
void requireSameChoices(const Session& session, const ClassOutline& outline, const TermRecord::Shared& term);

}  // namespace judge::session
