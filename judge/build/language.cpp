#include "build/language.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "source/cells.hpp"

namespace judge::build {
namespace {

const std::vector<std::string> kPlaceholders{"compiler", "standard", "flags",      "sources",  "program",
                                             "folder",   "main",     "memory_mib", "stack_mib"};

bool listed(const std::string& word, const std::vector<std::string>& words) {
  return std::ranges::count(words, word) > 0;
}

std::string sourceExtension(const SourceFile& file) {
  if (source::holdsCells(file)) return ".py";
  const std::string extension = fs::path(file.name).extension();
  // .C means C++ on Unix, but is plain C from Windows.
  const auto mentions = [&](const char* text) { return file.text.find(text) != std::string::npos; };
  if (extension == ".C" && (mentions("std::") || mentions("using namespace") || mentions("<cstd")))
    return ".cpp";
  return lowerAscii(extension);
}

std::vector<std::string> wordList(const Yaml& value) {
  return value.isScalar() ? splitWords(value.text()) : value.texts();
}

std::vector<std::string> extensionList(const Yaml& value) {
  std::vector<std::string> extensions = wordList(value);
  for (std::string& extension : extensions) {
    if (!extension.starts_with('.')) extension.insert(0, 1, '.');
    extension = lowerAscii(extension);
  }
  return extensions;
}

std::vector<std::string> commandTemplate(const Yaml& value) {
  std::vector<std::string> words = wordList(value);
  for (const std::string& word : words) {
    if (!word.starts_with('{') || !word.ends_with('}') || std::count(word.begin(), word.end(), '{') > 1)
      continue;
    const std::string name = word.substr(1, word.size() - 2);
    if (!listed(name, kPlaceholders))
      value.fail("unknown placeholder " + word + didYouMean(name, kPlaceholders));
  }
  return words;
}

const Family* familyNamed(const Yaml& value) {
  for (const Family* family : {&kGnuFamily, &kPythonFamily, &kJavaFamily, &kOtherFamily}) {
    if (family->name == lowerAscii(value.text())) return family;
  }
  value.fail("must be gnu, python, java or other");
}

/// A linker looks in a library only for what the files before it lack, so the libraries go last.
void readLibraries(const Yaml& value, Language& language) {
  if (!language.family->isNative) value.fail("only C, C++ and others of the family gnu have libraries");
  for (const std::string& word : wordList(value)) {
    language.libraries.push_back(word.starts_with("-l") ? word.substr(2) : word);
    language.compile.push_back("-l" + language.libraries.back());
  }
}

void readLanguage(const Yaml& entry, Language& language) {
  entry.requireKnownKeys({"name",         "family",      "extensions", "also_compiles", "compiler",
                          "standard",     "flags",       "libraries",  "compile",       "run",
                          "version",      "environment", "readable",   "out_of_memory", "time_factor",
                          "extra_memory", "processes",   "install",    "probe",         "fallback"});
  // Whoever names a language means to use it.
  language.isFallback = entry["fallback"] && entry["fallback"].flag();
  if (const Yaml value = entry["name"]) language.name = value.text();
  if (const Yaml value = entry["family"]) language.family = familyNamed(value);
  if (const Yaml value = entry["extensions"]) language.extensions = extensionList(value);
  if (const Yaml value = entry["also_compiles"]) language.alsoCompiles = extensionList(value);
  if (const Yaml value = entry["compiler"]) language.compiler = value.text();
  if (const Yaml value = entry["standard"]) language.standard = lowerAscii(value.text());
  if (const Yaml value = entry["flags"]) language.flags = wordList(value);
  if (const Yaml value = entry["compile"]) language.compile = commandTemplate(value);
  if (const Yaml value = entry["libraries"]) readLibraries(value, language);
  if (const Yaml value = entry["run"]) language.run = commandTemplate(value);
  if (const Yaml value = entry["version"]) language.version = wordList(value);
  for (const auto& [name, value] : entry["environment"].entries()) language.environment[name] = value.text();
  if (const Yaml value = entry["readable"]) language.readable = value.texts();
  if (const Yaml value = entry["out_of_memory"]) language.outOfMemory = value.texts();
  if (const Yaml value = entry["time_factor"]) language.timeFactor = value.positiveNumber();
  if (const Yaml value = entry["extra_memory"]) language.extraMemoryBytes = value.positiveNumber() * kMiB;
  if (const Yaml value = entry["processes"]) language.mayFork = value.flag();
  if (const Yaml value = entry["install"]) language.install = value.text();
  if (const Yaml value = entry["probe"]) language.probe = value.text();
}

void checkLanguage(const Yaml& entry, const Language& language, const std::vector<std::string>& otherCodes) {
  if (language.extensions.empty() || language.run.empty()) {
    entry.fail("a new language needs 'extensions' and 'run'" + didYouMean(language.code, otherCodes));
  }
  const std::string commands = joined(language.compile, " ") + joined(language.run, " ");
  for (const auto& [key, isSet] :
       {std::pair{"compiler", !language.compiler.empty()}, std::pair{"standard", !language.standard.empty()},
        std::pair{"flags", !language.flags.empty()}}) {
    const bool isUsed = commands.find(fmt::format("{{{}}}", key)) != std::string::npos;
    if (entry[key] && isSet && !isUsed) entry[key].fail(fmt::format("no command uses {{{}}}", key));
    if (isUsed && !isSet && key != std::string("flags")) entry.fail(fmt::format("'{}' is missing", key));
  }
  for (const std::string& path : language.readable) {
    if (!path.starts_with('/')) entry["readable"].fail("'" + path + "' is not an absolute path");
  }
}

}  // namespace

std::vector<std::string> Language::sourcesAmong(const SourceFiles& files) const {
  std::vector<std::string> names;
  for (const SourceFile& file : files) {
    const std::string extension = sourceExtension(file);
    if (listed(extension, extensions) || listed(extension, alsoCompiles)) names.push_back(file.name);
  }
  if (family->wantsStartLast && !names.empty() && !listed("{main}", compile))
    std::rotate(names.begin(), names.begin() + 1, names.end());
  return names;
}

void readLanguages(const Yaml& table, std::vector<Language>& languages) {
  for (const auto& [key, entry] : table.entries()) {
    const std::string code = lowerAscii(key);
    const std::vector<std::string> codes = codesOf(languages);
    const std::size_t index = std::find(codes.begin(), codes.end(), code) - codes.begin();
    if (index == languages.size()) languages.push_back({.code = code, .name = key});
    Language& language = languages[index];
    // A whole entry may have been written before the language was built in, and expects no part of ours.
    if (language.isFallback && entry["extensions"] && entry["run"])
      language = {.code = code, .name = language.name};
    readLanguage(entry, language);
    checkLanguage(entry, language, codes);
    for (Language& other : languages) {
      if (&other == &language) continue;
      std::erase_if(other.extensions, [&](const auto& taken) { return listed(taken, language.extensions); });
    }
  }
  std::erase_if(languages, [](const Language& each) { return each.isFallback && each.extensions.empty(); });
}

std::vector<std::string> codesOf(const std::vector<Language>& languages) {
  std::vector<std::string> codes(languages.size());
  std::ranges::transform(languages, codes.begin(), &Language::code);
  return codes;
}

std::vector<std::string> extensionsOf(const std::vector<Language>& languages) {
  std::vector<std::string> all;
  for (const Language& language : languages) std::ranges::copy(language.extensions, std::back_inserter(all));
  const auto readsNotebooks = [](const Language& language) {
    return language.family == &kPythonFamily && listed(".py", language.extensions);
  };
  if (std::ranges::any_of(languages, readsNotebooks)) all.push_back(source::kNotebookExtension);
  return all;
}

std::vector<std::string> fallbackExtensionsOf(const std::vector<Language>& languages) {
  std::vector<std::string> all;
  for (const Language& language : languages) {
    if (language.isFallback) all.insert(all.end(), language.extensions.begin(), language.extensions.end());
  }
  return all;
}

const Language* languageOf(const SourceFiles& files, const std::vector<Language>& languages) {
  std::vector<const Language*> present;
  std::size_t sourceCount = 0;
  for (const bool isFallback : {false, true}) {
    if (!present.empty()) break;
    for (const Language& language : languages) {
      const auto count = std::count_if(files.begin(), files.end(), [&](const SourceFile& file) {
        return language.isFallback == isFallback && listed(sourceExtension(file), language.extensions);
      });
      if (count > 0) present.push_back(&language);
      sourceCount += count;
    }
  }
  for (const Language* language : present) {
    if (language->sourcesAmong(files).size() >= sourceCount) return language;
  }
  if (present.empty()) return nullptr;
  throw JudgeError("it holds both {} and {} files, so the program is not clear; keep one", present[0]->name,
                   present[1]->name);
}

}  // namespace judge::build
