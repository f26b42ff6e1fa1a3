#pragma once

#include <map>

#include "base/source_file.hpp"

namespace judge::source {

/// A program as it is built.
struct Prepared {
  SourceFiles files;
  /// The file or the Java class that starts it. There are none, or several, if its author left that open.
  std::vector<std::string> entryPoints;
  bool hasShortMain = false;  ///< Whether its `main` has no arguments or no class, which needs Java 25.
  /// The submitted names of the files that are built under another name, by that name.
  std::map<std::string, std::string> submittedNames;
  SourceFiles notebooks;  ///< As scripts, under their own names. `files` has the module of each.
};

/// What is known of a program beside its files.
struct EntryPointHints {
  std::vector<std::string> extensions;  ///< Of its language's sources.
  std::string start;                    ///< The file that programsAmong() put first, if intake has asked it.
  std::string entryPoint;               ///< If a package states it.
  std::string likelyName;               ///< Of the main file or class, where several could be it.
  SourceFiles provided;                 ///< The problem's files, which replace those of the same names.
  bool readsOnlyStdin = false;          ///< Whether the tests give it neither arguments nor files.
};

Prepared prepare(SourceFiles files, const EntryPointHints& hints);

}  // namespace judge::source
