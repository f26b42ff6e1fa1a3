#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace judge::inline base {

/// One file of a program, held in memory.
struct SourceFile {
  std::string name;  ///< A relative path that stays inside the program's folder.
  std::string text;

  bool operator==(const SourceFile&) const = default;
};

using SourceFiles = std::vector<SourceFile>;

inline bool hasFile(const SourceFiles& files, const std::string& name) {
  return std::ranges::count(files, name, &SourceFile::name) > 0;
}

}  // namespace judge::inline base
