#pragma once

#include <cstdint>
#include <optional>

#include "model/student.hpp"
#include "model/submission.hpp"
#include "model/verdict.hpp"

// The values that cross folders, with no behaviour. Those in this file are the record of a course: who is in
// it, what they handed in, and what the staff decided.

namespace judge::inline model {

/// Somebody who is or was in the course. Work, links and decisions belong to `id`, which never changes.
struct Person {
  std::int64_t id = 0;  ///< 0 until stored.
  Student student;
  std::string team;  ///< The roster's group, or empty.
  std::string was;   ///< The roster's `was`, once it has been followed.
  bool isEnrolled = true;
  std::string token;  ///< Of their link, which works only while they are enrolled.

  bool operator==(const Person&) const = default;
};

/// The little of a verdict that a mark and a class table need.
struct AttemptResult {
  Result verdict = Result::Missing;
  std::optional<double> score = 0.0;  ///< None for a JE.
  std::optional<double> maxScore;     ///< None if unbounded.
  bool isProgram = true;              ///< Or else there was nothing to build.
  std::string gradedBy;               ///< A digest of the problem and the settings.
  std::string cause;                  ///< What attempts with the same mistake share, or empty.
  std::string mistake;                ///< The same in words.
  bool isExplained = false;
  bool isRepairSought = false;
  std::string repair;   ///< What attempts that the same repair puts right share, or empty.
  bool isHeld = false;  ///< It is of the visible tests alone, and has no score.
};

/// One hand-in for one problem, from a download, a browser or a script.
struct Attempt {
  std::int64_t id = 0;               ///< 0 until stored.
  std::int64_t person = 0;           ///< Who handed it in.
  std::vector<std::int64_t> owners;  ///< Whose work it is: theirs, and that of their team at the time.
  std::string team;
  std::string assignment;
  std::string problem;
  SubmissionTime time;
  std::int64_t bytes = 0;
  std::string shownPath;
  fs::path path;                        ///< Where it lay, so that CI can mark a line. Empty for an upload.
  std::optional<AttemptResult> result;  ///< None until it is first graded.
  std::optional<AttemptResult> sampleResult;  ///< What its owners see while results are held back.
  std::string origin;                         ///< That of the Delivery that it was found in, or empty.
  bool isProvisional = false;                 ///< As in Delivery.
};

/// The bytes of an attempt as they came.
struct AttemptFiles {
  SourceFiles uploads;  ///< Files and archives, in which the program is looked for at each grading.
  SourceFiles program;  ///< Or what was found in a download. The first file starts it.
  SourceFiles data;
  std::string refusal;  ///< This and the next are as in SubmittedFiles.
  std::string doubt;
};

/// An attempt, with the student whom its verdict will name.
struct Work {
  std::string student;
  Attempt attempt;
};

/// What one of the staff decided for one person. None is ever changed: a later one takes its place.
struct Decision {
  enum class Kind { Points, Extension, Storage };

  std::int64_t id = 0;  ///< 0 until stored.
  std::int64_t person = 0;
  Kind kind = Kind::Points;
  std::string assignment;  ///< Empty for Storage.
  std::string item;        ///< For Points.
  /// The points, the deadline, or the last attempt that no longer counts towards the person's share of the
  /// disk. With no value and no comment, it takes the earlier decision back.
  std::string value;
  std::string comment;
  std::string author;
  std::int64_t made = 0;         ///< In seconds since 1970, UTC.
  std::int64_t replaces = 0;     ///< The id of the decision before it, or 0.
  std::int64_t lastAttempt = 0;  ///< The newest in the course when it was made.
};

}  // namespace judge::inline model
