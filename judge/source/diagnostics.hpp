#pragma once

#include "base/source_file.hpp"
#include "model/annotation.hpp"

namespace judge::source {

/// One thing that a compiler or a linker says.
struct Diagnostic {
  enum Level { Error, Warning, Note, Other };

  Level level = Other;
  Place place;          ///< With the file as the tool names it.
  std::string message;  ///< What follows the place and the level.
  std::string text;     ///< Its whole line, and the indented ones under it, each with its end.
};

/// Each line that starts with a place, as most compilers write it, and each other line that reports an error.
std::vector<Diagnostic> diagnosticsIn(std::string_view said);

/// One with no text if there is none.
Diagnostic firstErrorIn(std::string_view said);

/// A name that a linker misses, or finds twice.
struct LinkError {
  bool isMissing = true;
  std::string symbol;  ///< In C++, with its parameters.
};

std::vector<LinkError> linkErrorsIn(std::string_view said);

/// Tools name a file from any folder, so the one that shares the longest end of `path` is meant. Null if
/// there is none.
const SourceFile* fileMeantBy(const std::string& path, const SourceFiles& files);

}  // namespace judge::source
