#pragma once

#include <string>
#include <vector>

#include "base/source_file.hpp"
#include "job/job.hpp"

namespace judge::build {

/// What the judge knows of some languages beyond their commands. Code asks it for the fact that it needs, and
/// only a tool that is written for one family, such as a test framework, asks which family it is.
struct Family {
  std::string name;  ///< In the language table.
  /// The compiler takes GCC's flags and makes a program that needs no runtime.
  bool isNative = false;
  /// A compiler that is not told where the program starts may want each file after those that it uses.
  bool wantsStartLast = false;
  bool bindsNamesLate = false;               ///< A missing function shows only when it is called.
  std::string warningFlag;                   ///< Turns on the usual warnings; empty if there is none.
  std::vector<std::string> helperPrograms;   ///< That the compiler calls.
  std::vector<std::string> libraryPatterns;  ///< The paths of what the system has installed for it.
  double startMs = 20;                       ///< About how long an empty program runs,
  double buildSeconds = 0.25;                ///< and a small one takes to build.
  /// What `{main}` stands for, if only the built files can tell.
  std::string (*mainOf)(const std::string& entryPoint, const SourceFiles& files,
                        const job::Blobs& built) = nullptr;
};

extern const Family kGnuFamily, kPythonFamily, kJavaFamily, kOtherFamily;

}  // namespace judge::build
