#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/source_file.hpp"
#include "base/yaml.hpp"
#include "build/family.hpp"

namespace judge::build {

/// A program's language is not in the table, or its compiler is not on this machine.
class UnavailableLanguage : public JudgeError {
 public:
  using JudgeError::JudgeError;
};

/// One entry of the language table. docs/languages.md explains each field.
struct Language {
  std::string code;
  std::string name;
  const Family* family = &kOtherFamily;
  std::vector<std::string> extensions;
  std::vector<std::string> alsoCompiles;
  std::string compiler;
  std::string standard;
  std::vector<std::string> flags;
  std::vector<std::string> libraries;  ///< `compile` already ends with them.
  std::vector<std::string> compile;
  std::vector<std::string> run;
  std::vector<std::string> version{"--version"};
  std::map<std::string, std::string> environment;
  std::vector<std::string> readable;
  std::vector<std::string> outOfMemory;
  double timeFactor = 1;
  std::int64_t extraMemoryBytes = 0;
  bool mayFork = false;
  bool isFallback = false;  ///< Whether its files count only where no other language has any.
  std::string install;
  std::string probe;
  std::string variant;  ///< Tells it from entries of the same code that other problems have changed.

  /// The names of the files that go on the compiler's command line. `files` has the one that starts first.
  std::vector<std::string> sourcesAmong(const SourceFiles& files) const;
};

/// Changes and extends `languages` by a table in the form of data/languages.yaml.
void readLanguages(const Yaml& table, std::vector<Language>& languages);

std::vector<std::string> codesOf(const std::vector<Language>& languages);
std::vector<std::string> extensionsOf(const std::vector<Language>& languages);
std::vector<std::string> fallbackExtensionsOf(const std::vector<Language>& languages);

/// The language that the files' extensions show, or null if they show none. Throws JudgeError if they show
/// several.
const Language* languageOf(const SourceFiles& files, const std::vector<Language>& languages);

}  // namespace judge::build
