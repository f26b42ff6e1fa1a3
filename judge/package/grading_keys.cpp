#include "package/grading_keys.hpp"

#include <cmath>

#include "base/text.hpp"

namespace judge::package {
namespace {

fs::path relativePath(const Yaml& value, const std::string& text) {
  fs::path path = fs::path(replaced(text, "\\", "/")).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  if (path.is_absolute() || path.empty() || path == ".") {
    value.fail("expected a relative path such as poem.txt, got '{}'", text);
  }
  return path;
}

bool leadsOut(const fs::path& path) {
  return *path.begin() == "..";
}

}  // namespace

double numberUpTo(const Yaml& value, double most, const char* unit) {
  if (value.number() < 0 || value.number() > most) {
    value.fail("expected 0 to {:.0f} {}, got '{}'", most, unit, value.text());
  }
  return value.number();
}

double positiveUpTo(const Yaml& value, double most, const char* unit) {
  value.positiveNumber();
  return numberUpTo(value, most, unit);
}

std::size_t indexOfChoice(const Yaml& value, const std::vector<std::string>& choices) {
  return std::ranges::find(choices, value.choice(choices)) - choices.begin();
}

std::vector<Yaml> oneOrMany(const Yaml& value) {
  return value.isScalar() ? std::vector{value} : value.items();
}

double readTimeLimit(const Yaml& value) {
  return positiveUpTo(value, 3600, "seconds");
}

std::int64_t readMemoryLimit(const Yaml& value) {
  return std::llround(positiveUpTo(value, 1 << 20, "MiB") * kMiB);
}

std::string readShellLine(const Yaml& value) {
  constexpr std::size_t kLongestLine = 64 * kKiB;  // The kernel takes no argument of twice that.
  if (trimmed(value.text()).empty()) value.fail("needs a shell line, such as ./grade.sh");
  if (value.text().size() > kLongestLine) value.fail("is over the limit of 64 KiB; put it in a script");
  return value.text();
}

std::string innerName(const Yaml& value, const std::string& text) {
  const fs::path path = relativePath(value, text);
  if (leadsOut(path)) value.fail("'{}' leads out of the program's folder", text);
  return path.string();
}

fs::path pathNamed(const Problem& problem, const Yaml& value, bool mayBeMissing) {
  fs::path path = problem.root / relativePath(value, value.text());
  if (!fs::exists(path) && !mayBeMissing) {
    std::vector<std::string> beside;
    for (const fs::path& entry : listFolderIfAny(path.parent_path())) beside.push_back(entry.filename());
    value.fail("there is no file '{}'{}", value.text(), didYouMean(path.filename().string(), beside));
  }
  return path;
}

fs::path fileNamed(Problem& problem, const Yaml& value, bool mayBeMissing) {
  const fs::path path = pathNamed(problem, value, mayBeMissing);
  if (fs::is_directory(path)) value.fail("'{}' is a folder, not a file", value.text());
  return *problem.rules.namedFiles.insert(path).first;
}

FilesByName entriesNamed(Problem& problem, const Yaml& given) {
  FilesByName files;
  const auto add = [&](const fs::path& name, const Yaml& value) {
    const fs::path path = pathNamed(problem, value);
    for (const fs::path& file : fs::is_directory(path) ? wholeTreeOf(path) : std::vector{path}) {
      const std::string inner = file == path ? name : name / file.lexically_relative(path);
      if (files.emplace(inner, file).first->second != file) {
        value.fail("two files would be named '{}'", inner);
      }
      if (!fs::is_directory(file)) problem.rules.namedFiles.insert(file);
    }
  };
  if (given.isMap()) {
    for (const auto& [name, value] : given.entries()) add(innerName(value, name), value);
    return files;
  }
  for (const Yaml& value : oneOrMany(given)) {
    const fs::path path = relativePath(value, value.text());
    add(leadsOut(path) ? path.filename() : path, value);
  }
  return files;
}

SourceFiles sourcesNamed(Problem& problem, const Yaml& given) {
  SourceFiles sources;
  for (const auto& [name, path] : entriesNamed(problem, given)) {
    // As in Git, an empty file stands for an empty folder. That way it also reaches an export.
    sources.push_back(fs::is_directory(path) ? SourceFile{fs::path(name) / ".gitkeep", ""}
                                             : readSource(problem, path, name));
  }
  return sources;
}

}  // namespace judge::package
