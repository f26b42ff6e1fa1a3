#include "package/layout.hpp"

#include "base/error.hpp"

namespace judge::package {
namespace {

constexpr int kDeepestFolder = 32;

void collectFiles(const fs::path& folder, int depth, std::vector<fs::path>& files) {
  if (depth > kDeepestFolder) {
    throw OperatorError("{}: folders are nested more than {} deep", folder.string(), kDeepestFolder);
  }
  for (const fs::path& entry : listFolder(folder)) {
    if (isClutter(entry)) continue;
    if (!fs::is_directory(entry)) {
      files.push_back(entry);
      continue;
    }
    refuseLinkLoop(entry);
    collectFiles(entry, depth + 1, files);
  }
}

}  // namespace

void refuseLinkLoop(const fs::path& folder) {
  if (!fs::is_symlink(folder)) return;
  for (fs::path above = folder.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    if (isWithin(fs::canonical(above), fs::canonical(folder))) {
      throw OperatorError("{}: a link to a folder that it is in", folder.string());
    }
  }
}

bool isClutter(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.starts_with('.') || name.ends_with('~') || name == "__MACOSX" || name == "__pycache__" ||
         name == "Thumbs.db" || name == "desktop.ini";
}

std::vector<fs::path> filesUnder(const fs::path& folder) {
  std::vector<fs::path> files;
  collectFiles(folder, 0, files);
  return files;
}

bool isPackageName(std::string_view name) {
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
  return !name.empty() && name.size() <= 255 && name[0] != '.' && name[0] != '-' &&
         name.find_first_not_of(kAllowed) == std::string_view::npos;
}

}  // namespace judge::package
