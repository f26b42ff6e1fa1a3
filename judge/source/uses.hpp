#pragma once

#include "base/source_file.hpp"

namespace judge::source {

struct Use {
  std::string what;  ///< The name or the header that was asked for.
  std::string file;
  int line = 0;
};

/// Where the files use any of the names or headers, in the order of files and lines. Comments, strings and
/// code under `#if 0` are no uses. A name may be qualified, as in `std::sort` or `os.system`. A header is
/// also a Python module, or a Java class or package.
std::vector<Use> usesAmong(const SourceFiles& files, const std::vector<std::string>& names,
                           const std::vector<std::string>& headers);

}  // namespace judge::source
