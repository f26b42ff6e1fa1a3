#include "source/provided.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"
#include "source/facts.hpp"
#include "source/project_files.hpp"

namespace judge::source {
namespace {

const SourceFile* fileCalled(const fs::path& path, const SourceFiles& files) {
  const auto found = std::ranges::find(files, path.lexically_normal().string(), &SourceFile::name);
  return found == files.end() ? nullptr : &*found;
}

std::string packageOf(const SourceFile& file, const SourceFiles& files) {
  std::string package;
  if (syntaxOf(file.name) == Syntax::Java) {
    const Tokens tokens = tokensOf(file.text, Syntax::Java);
    auto token = std::ranges::find(tokens, "package", &Token::text);
    for (; token != tokens.end() && token->text != ";"; ++token) package += token->text;
  } else if (syntaxOf(file.name) == Syntax::Python) {
    const fs::path folder = fs::path(file.name).parent_path();
    if (fileCalled(folder / "__init__.py", files) != nullptr) package = folder.filename();
  }
  return package;
}

/// What the compiler finds by itself: the file beside `from`, or at the top.
const SourceFile* fileIncludedAs(const std::string& path, const SourceFile& from, const SourceFiles& files) {
  const SourceFile* beside = fileCalled(fs::path(from.name).parent_path() / path, files);
  return beside != nullptr ? beside : fileCalled(path, files);
}

void pointIncludesAt(const SourceFiles& others, SourceFiles& files) {
  for (SourceFile& file : files) {
    if (syntaxOf(file.name) != Syntax::C) continue;
    std::string text;
    std::size_t copied = 0;
    for (const Token& token : tokensOf(file.text, Syntax::C)) {
      const std::string path = token.text[0] == '"' ? includedPath(token) : "";
      if (path.empty() || fileIncludedAs(path, file, files) != nullptr ||
          fileIncludedAs(path, file, others) != nullptr)
        continue;
      const auto isMeant = [&](const SourceFile& other) {
        return includedFileName(other.name) == includedFileName(path);
      };
      if (std::ranges::count_if(others, isMeant) != 1) continue;
      const fs::path target = "/" / fs::path(std::ranges::find_if(others, isMeant)->name);
      text.append(file.text, copied, token.offset + 1 - copied);
      text += target.lexically_relative(("/" / fs::path(file.name)).parent_path()).string();
      copied = token.end() - 1;
    }
    if (copied > 0) file.text.replace(0, copied, text);
  }
}

/// Where each declaration of `main` has that word, the last first.
std::vector<std::size_t> placesOfMain(const SourceFile& file) {
  std::vector<std::size_t> places;
  if (syntaxOf(file.name) != Syntax::C || !contains(file.text, "main")) return places;
  const Tokens tokens = liveTokensOf(file.text, Syntax::C);
  int depth = 0;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i].inDirective) continue;
    depth += tokens[i].text == "{" ? 1 : tokens[i].text == "}" ? -1 : 0;
    if (depth == 0 && tokens[i].text == "main" && tokens[i + 1].text == "(" &&
        (i == 0 || tokens[i - 1].text != "::"))
      places.insert(places.begin(), tokens[i].offset);
  }
  return places;
}

}  // namespace

const SourceFile* replacementOf(const SourceFile& file, const SourceFiles& own, const SourceFiles& provided) {
  if (const SourceFile* same = fileCalled(file.name, provided)) return same;
  const fs::path name = fs::path(file.name).filename();
  // Each folder may have its own.
  if (startsBuild(name) || name == "__init__.py") return nullptr;
  const auto fits = [&](const SourceFile& other) {
    return fs::path(other.name).filename() == name && packageOf(other, provided) == packageOf(file, own);
  };
  return std::ranges::count_if(provided, fits) == 1 ? &*std::ranges::find_if(provided, fits) : nullptr;
}

void joinIncludes(SourceFiles& own, SourceFiles& provided) {
  if (provided.empty()) return;
  pointIncludesAt(provided, own);
  pointIncludesAt(own, provided);
}

void yieldMain(SourceFiles& own, const SourceFiles& provided) {
  const auto hasMain = [](const SourceFile& file) { return !placesOfMain(file).empty(); };
  if (provided.empty() || std::ranges::none_of(own, hasMain) || std::ranges::none_of(provided, hasMain))
    return;
  for (SourceFile& file : own) {
    for (const std::size_t place : placesOfMain(file)) file.text.insert(place, "__attribute__((weak)) ");
  }
}

std::vector<std::string> withoutIncluded(std::vector<std::string> sources, const SourceFiles& files) {
  if (sources.size() < 2) return sources;
  std::map<std::string, std::vector<std::string>> includes;
  for (const SourceFile& file : files) {
    int conditions = 0;
    std::string_view previous;
    for (const Token& token : liveTokensOf(file.text, Syntax::C)) {
      if (std::exchange(previous, token.text) == "#")
        conditions += token.text.starts_with("if") ? 1 : token.text == "endif" ? -1 : 0;
      const std::string path = includedPath(token);
      const SourceFile* target = path.empty() ? nullptr : fileIncludedAs(path, file, files);
      // Under `#ifdef LOCAL`, a student includes the driver only at home.
      if (target != nullptr && (conditions == 0 || placesOfMain(*target).empty()))
        includes[file.name].push_back(target->name);
    }
  }
  std::map<std::string, std::set<std::string>> reach;
  for (const std::string& source : sources) {
    for (std::vector<std::string> open{source}; !open.empty();) {
      const std::string name = open.back();
      open.pop_back();
      if (reach[source].insert(name).second)
        open.insert(open.end(), includes[name].begin(), includes[name].end());
    }
  }
  std::erase_if(sources, [&](const std::string& source) {
    return std::ranges::any_of(reach, [&](const auto& other) {
      return other.second.contains(source) && !reach.at(source).contains(other.first);
    });
  });
  return sources;
}

}  // namespace judge::source
