#pragma once

#include <compare>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/source_file.hpp"

namespace judge::inline model {

/// What a problem accepts. Every reader of a student's files goes by it.
struct SubmissionSpec {
  std::vector<std::string> submit;    ///< The files that it asks for, if it names any.
  std::vector<std::string> provided;  ///< The files that it brings itself.
  bool usesMake = false;
  std::int64_t maxBytes = 0;                  ///< Of the source files together.
  std::vector<std::string> sourceExtensions;  ///< Of its languages, with the dot.
  /// Those of `sourceExtensions` whose files count only where there is no other answer.
  std::vector<std::string> fallbackExtensions;
  std::string encoding;  ///< The stated one, or empty.

  bool namesFiles() const { return !submit.empty() || !provided.empty() || usesMake; }
};

/// A student's program as it was read, or why there is none to judge.
struct SubmittedFiles {
  SourceFiles files;      ///< In name order. Text is UTF-8 with LF line ends and no BOM.
  SourceFiles dataFiles;  ///< With their bytes as they are.
  std::string start;      ///< The name of the one that starts the program.
  std::string sha256;     ///< Of the bytes as handed in: of the file itself if there is just one.
  std::string refusal;  ///< The student's fault, and a `CE`: no source, a link that leads out, too much code.
  std::string doubt;    ///< What the operator must settle first, and a `JE`.
};

/// One file of a program, which a course site may have stored under another name.
struct ProgramFile {
  std::string name;
  fs::path path;
  fs::path root;  ///< No link may lead out of it.
};

/// When work was handed in, by a course site or by our own server. It never comes from the time of a file.
struct SubmissionTime {
  std::string time;           ///< As the site wrote it, most often with no time zone. Empty if it gave none.
  bool isLate = false;        ///< By the site.
  std::int64_t received = 0;  ///< By our own clock, in seconds since 1970; or 0.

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
};

}  // namespace judge::inline model
