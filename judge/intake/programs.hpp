#pragma once

#include "intake/handed_files.hpp"
#include "intake/problem_index.hpp"
#include "source/source_facts.hpp"

namespace judge::intake {

/// A student's file, with what its path says of the problem and what its text says of other files.
struct NamedFile : HandedFile {
  NameMatch byName;
  NameMatch byFolder;           ///< Of the nearest folder that names one problem.
  std::size_t folderDepth = 0;  ///< How many of `folders` lead to that one.
  std::size_t asideDepth = 0;   ///< How many parts of the path lead to the last that says "test" or "old".
  source::SourceFacts facts;

  /// The name without the suffix that Canvas may have added.
  std::string nameBeforeUpload() const;
  bool isCode() const { return kind == FileKind::Source || kind == FileKind::Header; }
  bool isCalledMain() const;
  bool isAside() const { return asideDepth > 0; }
  /// Within a project that is called "test", nothing is aside for that reason.
  bool isAsideFrom(const NamedFile& other) const;
  bool sharesProblemFolder(const NamedFile& other) const;
};

/// Files that are built together. The one that it starts in comes first.
using Program = std::vector<const NamedFile*>;

/// Sorts one student's readable files into programs. A source that no program needs is one by itself.
std::vector<Program> programsAmong(const std::vector<NamedFile>& files);

/// The files under the names by which they know each other.
std::vector<ProgramFile> filesOf(const Program& program);

/// Reads the facts of the code among `files`. Files past a limit get a fault.
void readFacts(std::vector<NamedFile>& files);

/// How many folders, from the top, two files have in common.
std::size_t sharedDepth(const HandedFile& a, const HandedFile& b);

}  // namespace judge::intake
