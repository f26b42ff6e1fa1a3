#pragma once

#include <cstdint>
#include <set>

#include "source/facts.hpp"

// source/ reads code without running it. `source_text` turns a file's bytes into text, the one lexer makes
// tokens of that, and the rest says what they tell: which files form a program (for intake/), where it starts
// (for build/), and its habits (for grading/).

namespace judge::source {

enum class FileKind {
  Source,
  Header,
  Project,  ///< Made by an editor or a build, and worth a word only if the source is missing.
  Other
};

/// How well a name fits a problem: "sum_v2" wholly, and "sum_by_loop" in part.
enum class Fit { None, Part, Whole };

struct NameMatch {
  std::set<std::string> problems;  ///< More than one if the name is ambiguous.
  Fit fit = Fit::None;
  bool isAside = false;   ///< Whether the rest of the name says that it is a test, a tool or a backup.
  std::size_t begin = 0;  ///< Where the problem's name stands.
  std::size_t end = 0;

  bool namesOne() const { return problems.size() == 1; }
};

/// One of an author's files, with what its path says of the problem and what its text says of other files.
struct Candidate {
  FileKind kind = FileKind::Other;
  std::vector<std::string> folders;  ///< From the author's own down. Archives count as folders.
  std::string name;
  std::int64_t upload = 0;  ///< Canvas's count of files. Canvas renames a file whose name it has seen before.
  NameMatch byName;
  NameMatch byFolder;           ///< Of the nearest folder that names one problem.
  std::size_t folderDepth = 0;  ///< How many of `folders` lead to that one.
  std::size_t asideDepth = 0;   ///< How many parts of the path lead to the last that says "test" or "old".
  Facts facts;

  /// The name without the suffix that Canvas may have added.
  std::string nameBeforeUpload() const;
  /// In the layout of Maven and Gradle, how many of `folders` lead to src/main/java; else 0.
  std::size_t sourceRootDepth() const;
  bool isCode() const { return kind == FileKind::Source || kind == FileKind::Header; }
  bool isAside() const { return asideDepth > 0; }
  /// Within a project that is called "test", nothing is aside for that reason.
  bool isAsideFrom(const Candidate& other) const;
  bool sharesProblemFolder(const Candidate& other) const;
  /// How many folders, from the top, the two have in common.
  std::size_t sharedDepth(const Candidate& other) const;
};

using Candidates = std::vector<const Candidate*>;

/// Sorts files into programs, as a compiler and a linker would. Each list has the file that starts it first.
/// A source that no program needs is one by itself.
std::vector<Candidates> programsAmong(const Candidates& files);

/// What each of `parts` needs from `files`, and the parts themselves. A file may be listed twice.
Candidates neededBy(const Candidates& parts, const Candidates& files);

}  // namespace judge::source
