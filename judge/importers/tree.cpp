#include "importers/tree.hpp"

#include "base/encoding.hpp"
#include "base/units.hpp"
#include "package/reading.hpp"
#include "source/project_files.hpp"

namespace judge::importers {
namespace {

class TreeReader {
 public:
  explicit TreeReader(const fs::path& folder) : folder_(folder), open_{fs::canonical(folder)} { read({}); }

  Tree take() { return std::move(tree_); }

 private:
  static bool isLitter(const fs::path& entry) {
    const std::string name = entry.filename();
    return name.starts_with('.') ? source::isToolsOwn(name) : package::isClutter(entry);
  }

  void read(const fs::path& relative) {
    constexpr std::size_t kDeepest = 32;
    if (open_.size() > kDeepest)
      throw OperatorError("{}: folders are nested more than {} deep", folder_, kDeepest);
    std::vector<fs::path> entries = listFolder(folder_ / relative);
    std::erase_if(entries, isLitter);
    if (entries.empty() && !relative.empty()) tree_.emptyFolders.push_back(relative);
    for (const fs::path& entry : entries) add(relative / entry.filename());
  }

  void add(const fs::path& relative) {
    std::error_code broken;
    const fs::path real = fs::canonical(folder_ / relative, broken);
    const bool isInside = !broken && isWithin(real, open_.front());
    if (isInside && fs::is_regular_file(real)) {
      use_.bytes += static_cast<std::int64_t>(fs::file_size(real));
      tree_.files.push_back(relative);
    } else if (isInside && fs::is_directory(real) && std::ranges::count(open_, real) == 0) {
      open_.push_back(real);
      read(relative);
      open_.pop_back();
    } else {
      tree_.leftOut.push_back(relative);
    }
    constexpr ArchiveLimits kLimits = package::kPackageArchiveLimits;
    if (++use_.entries > kLimits.entries || use_.bytes > kLimits.bytes) {
      throw OperatorError("{}: is over the limit of {} files or {} GiB", folder_, kLimits.entries,
                          kLimits.bytes / kGiB);
    }
  }

  fs::path folder_;
  std::vector<fs::path> open_;  ///< The real paths of the folders being read.
  ArchiveUse use_;
  Tree tree_;
};

}  // namespace

Tree readTree(const fs::path& folder) {
  Tree tree = TreeReader(folder).take();
  std::ranges::sort(tree.files);
  return tree;
}

void copyFile(const fs::path& from, const fs::path& to) {
  openForReading(from);  // For its error.
  fs::create_directories(to.parent_path());
  fs::copy_file(from, to, fs::copy_options::overwrite_existing);
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
}

void copyTree(const fs::path& from, const Tree& tree, const fs::path& to) {
  for (const fs::path& file : tree.files) copyFile(from / file, to / file);
  for (const fs::path& folder : tree.emptyFolders) fs::create_directories(to / folder);
}

bool SourceTree::has(const fs::path& file) const {
  return std::ranges::binary_search(files, file);
}

std::string SourceTree::textOf(const fs::path& file) const {
  if (!has(file) || fs::file_size(root / file) > kMiB) return "";
  const std::string text = lossyText(readFile(root / file), encoding);
  return text.find('\0') == std::string::npos ? text : "";
}

void writeScript(const fs::path& file, const std::string& text) {
  writeFile(file, text);
  fs::permissions(file, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
}

}  // namespace judge::importers
