#pragma once

#include "intake/entry.hpp"

namespace judge::intake {

/// One thing that a student handed in: a file, a folder or an archive.
struct Handin {
  Entry entry;                ///< Under the name that the student gave it.
  bool namesStudent = false;  ///< Whether the name is just the student's, and says nothing of a problem.
  std::string attempt;        ///< Later ones sort later.
  std::string problem;        ///< For work that names no problem itself, or empty.
  std::int64_t upload = 0;    ///< Canvas's count of files.
};

using Folder = std::vector<std::string>;

bool liesUnder(const Folder& inner, const Folder& outer);

struct HandedFile : source::Candidate {
  std::string shown;
  fs::path path;
  fs::path root;
  std::string fault;        ///< Why it cannot be read, or empty.
  bool hidesFiles = false;  ///< Whether it is a folder or an archive with a fault.
  const Handin* handin = nullptr;
  bool isFallback = false;       ///< Source that counts only for a problem to which there is no other answer.
  std::size_t archiveDepth = 0;  ///< How many of `folders` lead into the innermost archive.
  /// What only a project's tree has: a dot file, a folder, or an archive as the file that it is.
  bool isOnlyInTree = false;
  bool isFolder = false;
  std::string twin;  ///< The notebook or the module of its name, as shown, if that counts in its place.

  /// In lower case, and for one that was handed in again, as "stack (2).c" or Canvas's "stack-1.c", as at
  /// first.
  std::string firstName() const;
  /// Whether it is a version of the file that a problem calls `wanted`, in whichever folder.
  bool hasName(const std::string& wanted) const;
  bool hasAnyName(const std::vector<std::string>& wanted) const;
  /// Its path if it were called `called`, without its first `depth` folders.
  std::string pathBelow(std::size_t depth, const std::string& called) const;
  /// Whether its folder or its handin says that it is for another problem.
  bool isElsewhere(const std::string& problem) const;
  /// Whether it is a regular file that we may read, and lies in the student's own work.
  bool isReadable() const;
};

/// Every file that one student handed in, out of archives too, with the facts of the code among them. The
/// limits hold for all of them together.
std::vector<HandedFile> handedFiles(const std::vector<Handin>& handins, const Explorer& explorer,
                                    const std::vector<std::string>& sourceExtensions,
                                    const std::vector<std::string>& fallbackExtensions = {});

/// Why `path` may not be read as a part of the work under `root`, or nothing.
std::string linkRefusal(const fs::path& path, const fs::path& root);

}  // namespace judge::intake
