#pragma once

#include <compare>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace judge::inline model {

/// One file of a program, which a course site may have stored under another name.
struct ProgramFile {
  std::string name;
  fs::path path;
  fs::path root;  ///< No link may lead out of it.
};

/// What a course site said of when work was handed in. It never comes from the time of a file.
struct Stamp {
  std::string time;  ///< As the site wrote it, most often with no time zone. Empty if it gave none.
  bool isLate = false;

  auto operator<=>(const Stamp&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

/// What one student handed in for one problem.
struct Submission {
  std::string student;  ///< Unique in the class.
  std::string problem;
  fs::path path;                   ///< A file, a folder or an archive.
  fs::path root;                   ///< The student's own folder. No link may lead out of it.
  std::vector<ProgramFile> files;  ///< If there are none, the program is looked for at `path`.
  std::string shownPath;           ///< Relative to the class.
  Stamp stamp;
  std::vector<ProgramFile> dataFiles;  ///< What the program finds in its working folder.
};

}  // namespace judge::inline model
