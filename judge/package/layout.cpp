#include "package/layout.hpp"

#include <fnmatch.h>
#include <algorithm>

#include "base/error.hpp"
#include "source/project_files.hpp"

namespace judge::package {
namespace {

constexpr int kDeepestFolder = 32;

bool isWantedDotFile(const fs::path& path) {
  const std::string name = path.filename();
  std::error_code broken;
  return name.starts_with('.') && !name.ends_with('~') && !source::isToolsOwn(name) &&
         (fs::is_regular_file(path, broken) || fs::is_directory(path, broken));
}

void collectFiles(const fs::path& folder, int depth, bool isWhole, std::vector<fs::path>& files) {
  if (depth > kDeepestFolder) {
    throw OperatorError("{}: folders are nested more than {} deep", folder, kDeepestFolder);
  }
  const std::size_t before = files.size();
  for (const fs::path& entry : listFolder(folder)) {
    if (isClutter(entry) && !(isWhole && isWantedDotFile(entry))) continue;
    if (!fs::is_directory(entry)) {
      files.push_back(entry);
      continue;
    }
    refuseLinkLoop(entry);
    collectFiles(entry, depth + 1, isWhole, files);
  }
  if (isWhole && files.size() == before) files.push_back(folder);
}

bool matchesAnyExpansion(const std::string& pattern, const std::string& path, int flags, int& budget) {
  if (--budget < 0) throw OperatorError("a pattern has too many alternatives: {}", pattern);
  const std::size_t close = pattern.find('}');
  const std::size_t open = close == std::string::npos ? close : pattern.rfind('{', close);
  if (open == std::string::npos) return fnmatch(pattern.c_str(), path.c_str(), flags) == 0;
  for (std::size_t start = open + 1; start <= close;) {
    const std::size_t end = std::min(pattern.find(',', start), close);
    std::string expanded = pattern;
    expanded.replace(open, close + 1 - open, pattern, start, end - start);
    if (matchesAnyExpansion(expanded, path, flags, budget)) return true;
    start = end + 1;
  }
  return false;
}

bool matchesWithFlags(std::string pattern, const std::string& path, int flags) {
  if (pattern.ends_with('/')) pattern.pop_back();
  int budget = 2000;
  return matchesAnyExpansion(pattern, path, flags | FNM_PATHNAME, budget);
}

}  // namespace

void refuseLinkLoop(const fs::path& folder) {
  if (!fs::is_symlink(folder)) return;
  for (fs::path above = folder.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    if (isWithin(fs::canonical(above), fs::canonical(folder))) {
      throw OperatorError("{}: a link to a folder that it is in", folder);
    }
  }
}

bool isClutter(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.starts_with('.') || name.ends_with('~') || name == "__MACOSX" || name == "__pycache__" ||
         name == "Thumbs.db" || name == "desktop.ini";
}

std::vector<fs::path> entriesWithoutClutter(const fs::path& folder) {
  std::vector<fs::path> entries = listFolder(folder);
  std::erase_if(entries, isClutter);
  return entries;
}

std::vector<fs::path> filesUnder(const fs::path& folder) {
  std::vector<fs::path> files;
  collectFiles(folder, 0, false, files);
  return files;
}

std::vector<fs::path> wholeTreeOf(const fs::path& folder) {
  std::vector<fs::path> entries;
  collectFiles(folder, 0, true, entries);
  return entries;
}

bool isPackageName(std::string_view name) {
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
  return !name.empty() && name.size() <= 255 && name[0] != '.' && name[0] != '-' &&
         name.find_first_not_of(kAllowed) == std::string_view::npos;
}

bool matchesGlob(const std::string& pattern, const std::string& path) {
  return matchesWithFlags(pattern, path, FNM_LEADING_DIR);
}

bool matchesGlobExactly(const std::string& pattern, const std::string& path) {
  return matchesWithFlags(pattern, path, 0);
}

}  // namespace judge::package
