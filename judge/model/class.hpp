#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/temp_folder.hpp"
#include "model/student.hpp"
#include "model/submission.hpp"

namespace judge::inline model {

/// A folder of the class that is a git repository.
struct Clone {
  std::string student;
  std::string problem;  ///< That it is named after, or empty.
  fs::path folder;
  std::string shown;
  bool isBare = false;
};

struct UnmatchedFile {
  std::string path;     ///< Relative to the class.
  std::string student;  ///< A key, or empty.
  std::string reason;

  bool operator==(const UnmatchedFile&) const = default;
};

/// What a course site has decided about one student.
struct SiteTerms {
  std::string due;  ///< Their own deadline, with any extension, as the site wrote it. Empty for the class's.
  bool isExcused = false;

  bool operator==(const SiteTerms&) const = default;
};

/// One hand-in whose author and time are known: a submission on a course site, or a commit.
struct Delivery {
  std::string student;         ///< The key of a student or a team.
  std::string origin;          ///< Tells it from their other hand-ins, for good.
  fs::path folder;             ///< Holds the files, and nothing of ours.
  std::string shown;           ///< What results call that folder.
  SubmissionTime time;         ///< As course::exactTime() writes it.
  std::string doubt;           ///< Why we could not get the files, which is a `JE` on each problem.
  bool isProvisional = false;  ///< It counts only until a pull no longer finds it, as a draft does.
};

/// Who handed in what. Every list is sorted.
struct Class {
  std::vector<Student> students;
  std::vector<Submission> submissions;  ///< A student's attempts at one problem come oldest first.
  std::vector<Clone> clones;            ///< Those that were left unread, for their history to be read.
  std::vector<UnmatchedFile> unmatched;
  std::shared_ptr<const TempFolder> unpacked;  ///< Keeps the content of archives alive.
};

/// What is known of a class before any of it is graded.
struct ClassOutline {
  struct ProblemEntry {
    std::string name;
    std::optional<double> maxScore;             ///< None if unbounded.
    std::map<std::string, std::string> titles;  ///< By language code.

    bool operator==(const ProblemEntry&) const = default;
  };

  /// One of several attempts of a student's, among which scores and deadlines chose.
  struct Choice {
    std::string student;
    std::string problem;
    SubmissionTime time;
    bool isGraded = false;
    std::optional<double> score;
    bool isProgram = true;
    bool counts = false;

    bool operator==(const Choice&) const = default;
  };

  /// A time from Moodle's worksheet. That is a file of its own, and may speak of a later upload.
  struct SheetTime {
    std::string time;
    bool isAfterDownload = false;
    std::optional<double> share;  ///< Of the maximum, if the student has a mark there already.

    bool operator==(const SheetTime&) const = default;
  };

  std::vector<ProblemEntry> problems;
  std::vector<Student> students;
  std::vector<UnmatchedFile> unmatched;
  std::multimap<std::string, SubmissionTime> times;  ///< By student, of the work that counts.
  std::map<std::string, SheetTime> sheetTimes;       ///< By student.
  std::int64_t downloaded = 0;  ///< The latest that the download can be from, in seconds since 1970; or 0.
  /// By student, their team on the course site, for those who have a mark of their own. It may have no id.
  std::map<std::string, Student> teams;

  fs::path assignment;          ///< The file that the class was read for, or empty.
  std::string language = "en";  ///< Of the pages for students.
  std::vector<Choice> choices;
  fs::path term;                               ///< The term file that chose among them, or empty.
  std::map<std::string, SiteTerms> siteTerms;  ///< By student.

  bool operator==(const ClassOutline&) const = default;
};

}  // namespace judge::inline model
