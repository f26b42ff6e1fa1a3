#pragma once

#include "build/language.hpp"

namespace judge::grading {

/// The built-in languages, and what judge.yaml says.
struct Settings {
  fs::path file;  ///< Empty if there is no judge.yaml.
  std::vector<build::Language> languages;
  std::map<std::string, std::vector<std::string>> aliases;  ///< By problem.
  bool lenientHabits = false;
  std::string encoding;  ///< Of people's files and names, where they are not Unicode; empty to guess it.

  std::vector<std::string> sourceExtensions() const { return build::extensionsOf(languages); }
};

/// The built-in settings if `file` is empty.
Settings loadSettings(const fs::path& file);

}  // namespace judge::grading
