#pragma once

#include "base/files.hpp"

namespace judge::importers {

/// What a folder of somebody else's holds, by relative paths and in order.
struct Tree {
  /// Hidden ones too, but not those of version control, editors and archivers. Links count as what they name.
  std::vector<fs::path> files;
  std::vector<fs::path> emptyFolders;
  /// Links that are broken or lead out of the folder or in a circle, and devices.
  std::vector<fs::path> leftOut;
};

/// One that is over a package's limits is an OperatorError.
Tree readTree(const fs::path& folder);

/// Makes the folder of `to`. The copy is writable, and executable if the file is.
void copyFile(const fs::path& from, const fs::path& to);

void copyTree(const fs::path& from, const Tree& tree, const fs::path& to);

/// A tree to look things up in, so that no name in a command reaches a file outside it.
struct SourceTree : Tree {
  SourceTree(const fs::path& folder, std::string statedEncoding)
      : Tree(readTree(folder)), root(folder), encoding(std::move(statedEncoding)) {}

  bool has(const fs::path& file) const;
  /// The file as text with LF line ends, to be searched. Empty if it is missing, binary or over 1 MiB.
  std::string textOf(const fs::path& file) const;

  fs::path root;
  std::string encoding;
};

/// Writes a file that may be run.
void writeScript(const fs::path& file, const std::string& text);

}  // namespace judge::importers
