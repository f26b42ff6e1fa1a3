#pragma once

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

/// What one student handed in for one problem.
struct Submission {
  std::string student;  ///< Unique in the class.
  std::string problem;
  fs::path path;                   ///< A file, a folder or an archive.
  fs::path root;                   ///< The student's own folder. No link may lead out of it.
  std::vector<ProgramFile> files;  ///< If there are none, the program is looked for at `path`.
  std::string shownPath;           ///< Relative to the class.
};

}  // namespace judge::inline model
