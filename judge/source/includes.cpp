#include "source/includes.hpp"

#include <algorithm>
#include <map>

#include "base/files.hpp"
#include "base/text.hpp"
#include "source/source_facts.hpp"

namespace judge::source {
namespace {

struct Include {
  SourceFile* from;
  Pattern::Match name;
  SourceFile* target;
};

/// The file beside `from` or at the top; else the only one of that name, as on a project's include path.
SourceFile* targetOf(const std::string& include, const SourceFile& from, SourceFiles& files) {
  const fs::path path = replaced(include, "\\", "/");
  for (const fs::path& place : {fs::path(from.name).parent_path() / path, path}) {
    const auto found = std::ranges::find(files, place.lexically_normal().string(), &SourceFile::name);
    if (found != files.end()) return &*found;
  }
  const auto hasName = [&](const SourceFile& file) {
    return includedFileName(file.name) == includedFileName(include);
  };
  return std::ranges::count_if(files, hasName) == 1 ? &*std::ranges::find_if(files, hasName) : nullptr;
}

bool worksOnlyOnWindows(const Include& include) {
  const std::string& name = include.name.groups[0];
  return name.find('\\') != std::string::npos ||
         fs::path(name).filename() != fs::path(include.target->name).filename();
}

bool isCompiledByItself(const SourceFile& file) {
  return lowerAscii(extensionOf(file.name)).starts_with(".c") && syntaxOf(file.name) == Syntax::C;
}

}  // namespace

int lineAt(std::string_view text, std::size_t place) {
  return 1 + static_cast<int>(std::ranges::count(text.substr(0, place), '\n'));
}

std::vector<Habit> mendIncludes(SourceFiles& files, bool lenient) {
  std::vector<Habit> habits;
  if (files.size() < 2) return habits;
  std::vector<Include> includes;
  for (SourceFile& file : files) {
    for (const Pattern::Match& name : quotedIncludes(viewOf(file.text, Syntax::C))) {
      const Include include{&file, name, targetOf(name.groups[0], file, files)};
      if (include.target == nullptr || include.target == &file) continue;
      if (worksOnlyOnWindows(include)) {
        habits.push_back({"include path", file.name, lineAt(file.text, name.begin),
                          "Only Windows ignores letter case and reads \\ in a path; the file is " +
                              printableLine(include.target->name) + ".",
                          lenient});
      }
      if (lenient || !worksOnlyOnWindows(include)) includes.push_back(include);
    }
  }
  for (const Include& include : includes) {
    const bool isLast = std::ranges::count_if(files, isCompiledByItself) == 1;
    if (isCompiledByItself(*include.target) && !isLast) include.target->name += ".inc";
  }
  std::ranges::reverse(includes);
  for (const auto& [from, name, target] : includes) {
    const fs::path path =
        ("/" / fs::path(target->name)).lexically_relative(("/" / fs::path(from->name)).parent_path());
    from->text.replace(name.begin, name.end - name.begin, path.string());
  }
  return habits;
}

}  // namespace judge::source
