#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/source_file.hpp"
#include "base/words.hpp"

namespace judge::inline model {

/// How a project is built. With no tool, the judge compiles the sources itself. AsIs is `build: none`.
struct BuildRecipe {
  enum class Tool { None, Make, CMake, Command, AsIs };

  Tool tool = Tool::None;
  std::string command;  ///< The teacher's shell line.

  bool isProject() const { return tool != Tool::None; }
  bool isAsIs() const { return tool == Tool::AsIs; }
};

/// What a project holds beside its code. A name starts with "../" if the build reaches out of its folder.
struct ProjectTree {
  SourceFiles files;  ///< With their bytes as they are.
  std::vector<std::string> folders;
  std::map<std::string, std::string> links;  ///< With their targets.
  std::vector<std::string> leftOut;          ///< What could not be read, or went over a limit.
};

/// The tests that a student sees in full.
enum class Feedback { Samples, All, None };

/// In the order of Feedback.
inline const std::vector<std::string> kFeedbackNames{"samples", "all", "none"};

/// What a problem accepts. Every reader of a student's files goes by it.
struct SubmissionSpec {
  std::vector<std::string> submit;    ///< The files that it asks for, if it names any.
  std::vector<std::string> provided;  ///< The files that it brings itself.
  BuildRecipe::Tool tool = BuildRecipe::Tool::None;
  bool providesBuildFile = false;
  WordSet buildWords;         ///< The names of files and folders that the teacher's side of a build may use.
  std::int64_t maxBytes = 0;  ///< Of the source files together.
  std::vector<std::string> sourceExtensions;  ///< Of its languages, with the dot.
  /// Those of `sourceExtensions` whose files count only where there is no other answer.
  std::vector<std::string> fallbackExtensions;
  std::string encoding;                ///< The stated one, or empty.
  fs::path teachersFolder;             ///< It may lie in a student's repository, and is no part of the work.
  std::vector<std::string> testFiles;  ///< Those of `provided` that hold or serve unit tests.

  bool isProject() const { return tool != BuildRecipe::Tool::None; }
  bool namesFiles() const { return !submit.empty() || !provided.empty() || isProject(); }
};

/// A student's program as it was read, or why there is none to judge.
struct SubmittedFiles {
  SourceFiles files;      ///< In name order. Text is UTF-8 with LF line ends and no BOM.
  SourceFiles dataFiles;  ///< With their bytes as they are.
  std::string start;      ///< The name of the one that starts the program.
  std::string sha256;     ///< Of the bytes as handed in: of the file itself if there is just one.
  std::string refusal;  ///< The student's fault, and a `CE`: no source, a link that leads out, too much code.
  std::string doubt;    ///< What the operator must settle first, and a `JE`.
  ProjectTree tree;
  std::string author;  ///< As results call the student. Only a course's own grader is told.
};

/// One file of a program, which a course site may have stored under another name.
struct ProgramFile {
  std::string name;
  fs::path path;
  fs::path root;  ///< No link may lead out of it.
};

/// When work was handed in, by a course site or by our own server. It never comes from the time of a file.
struct SubmissionTime {
  std::string time;            ///< As the site wrote it, most often with no time zone. Empty if it gave none.
  bool isLate = false;         ///< By the site.
  std::int64_t received = 0;   ///< By our own clock, in seconds since 1970; or 0.
  std::string commit;          ///< The id of the git commit that `time` is of, or empty.
  std::int64_t seen = 0;       ///< When a pull first had that commit, by our own clock; or 0.
  bool isUncommitted = false;  ///< The work is that commit with changes that were never committed.
  bool isUnread = false;       ///< It stands for a repository that we could not read, whose work may be late.

  auto operator<=>(const SubmissionTime&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// The files on disk that one student handed in for one problem, before they are stored as an Attempt.
struct Submission {
  std::string student;  ///< Unique in the class.
  std::string problem;
  fs::path path;                   ///< A file, a folder or an archive.
  fs::path root;                   ///< The student's own folder. No link may lead out of it.
  std::vector<ProgramFile> files;  ///< If there are none, the program is looked for at `path`.
  std::string shownPath;           ///< Relative to the class.
  SubmissionTime time;
  std::vector<ProgramFile> dataFiles;  ///< What the program finds in its working folder.
  /// What the operator must settle first, and a `JE`. Then `files` are those of all that could be the answer.
  std::string doubt;
  std::string origin;  ///< That of its Delivery, or empty.
};

}  // namespace judge::inline model
