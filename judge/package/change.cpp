// The new files are first written in full to a hidden folder of the problem. If all belong in data/, a copy
// of data/ made of hard links gets them, and one system call exchanges the two. Otherwise, and on a file
// system that cannot do that, one rename marks the hidden folder as decided, and its files then move one by
// one. The next judge to read the problem moves those that are left.

#include "package/change.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/temp_folder.hpp"
#include "base/text.hpp"

namespace judge::package {
namespace {

constexpr const char* kUndecidedChange = ".judge-draft";
constexpr const char* kDecidedChange = ".judge-change";

/// In the order in which they move. Inputs go last, since one without its answer is a broken problem.
std::vector<fs::path> stagedNames(const fs::path& stage) {
  std::vector<fs::path> names;
  if (!fs::exists(stage / "new")) return names;
  for (const auto& entry : fs::recursive_directory_iterator(stage / "new")) {
    if (!entry.is_directory()) names.push_back(entry.path().lexically_relative(stage / "new"));
  }
  std::partition(names.begin(), names.end(), [](const fs::path& name) { return name.extension() != ".in"; });
  return names;
}

std::vector<std::string> stagedRemovals(const fs::path& stage) {
  return fs::exists(stage / "removals") ? splitLines(readFile(stage / "removals"))
                                        : std::vector<std::string>();
}

void stageFile(const fs::path& file, const fs::path& source) {
  writeFile(file, "");
  const fs::perms ordinary = fs::status(file).permissions();
  fs::copy_file(source, file, fs::copy_options::overwrite_existing);
  fs::permissions(file, ordinary);
  // A network disk may say only now that it is full.
  if (fsync(openForReading(file).get()) != 0 && errno != EINVAL) throw OperatorError("{}", lastError());
}

/// Once a change is decided it must not fail.
void requireWritable(const fs::path& file) {
  fs::path folder = file.parent_path();
  while (!entryExists(folder)) folder = folder.parent_path();
  if (fs::is_directory(file)) throw OperatorError("{} is a folder", file);
  if (access((folder / ".").c_str(), W_OK) != 0) throw OperatorError("{}: {}", folder, lastError());
}

bool exchangeData(const fs::path& root, const fs::path& stage, const std::vector<fs::path>& touched) {
  const fs::path data = root / "data";
  const auto isPlainlyInData = [&](const fs::path& name) {
    const fs::path folder = (root / name).parent_path();
    return isWithin(folder, data) && fs::weakly_canonical(folder) == folder;
  };
  // A shell inside data/ would be left in the old one.
  if (!std::ranges::all_of(touched, isPlainlyInData) || isWithin(fs::current_path(), data)) return false;
  try {
    const bool replaces = fs::exists(data);
    if (replaces) {
      fs::create_directory(stage / "data", data);
      for (const auto& entry : fs::recursive_directory_iterator(data)) {
        const fs::path copy = stage / entry.path().lexically_relative(root);
        if (fs::is_directory(entry.symlink_status())) {
          fs::create_directory(copy, entry.path());
        } else {
          fs::create_hard_link(entry.path(), copy);
        }
      }
    }
    for (const std::string& name : stagedRemovals(stage)) removeWithEmptyFolders(stage, name);
    for (const fs::path& name : stagedNames(stage)) {
      fs::create_directories((stage / name).parent_path());
      fs::remove(stage / name);
      fs::create_hard_link(stage / "new" / name, stage / name);
    }
    return renameat2(AT_FDCWD, (stage / "data").c_str(), AT_FDCWD, data.c_str(),
                     replaces ? RENAME_EXCHANGE : 0) == 0;
  } catch (const fs::filesystem_error& error) {
    if (error.code() == std::errc::no_space_on_device) throw;
    return false;
  }
}

void moveDecidedFiles(const fs::path& root) {
  const fs::path stage = root / kDecidedChange;
  for (const std::string& name : stagedRemovals(stage)) removeWithEmptyFolders(root, name);
  for (const fs::path& name : stagedNames(stage)) {
    fs::create_directories((root / name).parent_path());
    std::error_code onAnotherDisk;
    fs::rename(stage / "new" / name, root / name, onAnotherDisk);
    if (onAnotherDisk) writeAtomically(root / name, readFile(stage / "new" / name));
  }
  fs::remove_all(stage);
}

}  // namespace

std::vector<UniqueFd> lockProblems(const std::vector<fs::path>& problems) {
  // One order for all judges, so that no two wait for each other.
  std::set<fs::path> roots;
  for (const fs::path& problem : problems) {
    if (fs::is_directory(problem)) roots.insert(fs::canonical(problem));
  }
  std::vector<UniqueFd> locks;
  for (const fs::path& root : roots) {
    const UniqueFd& lock = locks.emplace_back(open(root.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    // Some cluster file systems have no locks.
    if (flock(lock.get(), LOCK_EX) != 0 && errno != ENOSYS && errno != ENOLCK)
      throw OperatorError("{}: cannot be locked: {}", root, lastError());
    const fs::path stage = root / kDecidedChange;
    if (!fs::exists(stage)) continue;
    // Someone else's package may bring such a folder.
    std::vector<fs::path> names = stagedNames(stage);
    for (const std::string& name : stagedRemovals(stage)) names.emplace_back(name);
    for (const fs::path& name : names) {
      const bool isOwn = fs::weakly_canonical(stage / "new") == stage / "new" &&
                         isWithin(fs::weakly_canonical((root / name).parent_path()), root);
      if (isOwn) continue;
      throw OperatorError(
          "{}: an unfinished change leads out of the problem, to {}; delete it and run `judge gen`", stage,
          name);
    }
    moveDecidedFiles(root);
  }
  return locks;
}

void finishInterruptedChange(const fs::path& root) {
  if (fs::exists(root / kDecidedChange)) lockProblems({root});
}

void applyChange(const fs::path& root, const Change& change) {
  const fs::path real = fs::canonical(root);
  const fs::path stage = real / kUndecidedChange;
  removeTree(stage);
  if (change.files.empty() && change.removals.empty()) return;
  std::mutex busy;
  const OnInterrupt waitForTheEnd([&] { const std::lock_guard done(busy); });
  const std::lock_guard working(busy);
  const auto undo = [&](const std::string& cause) {
    removeTree(stage);
    return OperatorError("{}: left as it was: {}", root, cause);
  };
  try {
    std::vector<fs::path> touched(change.removals.begin(), change.removals.end());
    writeFile(stage / "removals", joined({change.removals.begin(), change.removals.end()}, "\n"));
    for (const auto& [name, source] : change.files) {
      stageFile(stage / "new" / name, source);
      touched.emplace_back(name);
    }
    for (const fs::path& name : touched) requireWritable(real / name);
    if (exchangeData(real, stage, touched)) return removeTree(stage);
    fs::rename(stage, real / kDecidedChange);
  } catch (const fs::filesystem_error& error) {
    throw undo(error.code().message());
  } catch (const std::runtime_error& error) {
    throw undo(error.what());
  }
  moveDecidedFiles(real);
}

void removeWithEmptyFolders(const fs::path& root, fs::path name) {
  fs::remove(root / name);
  // Only an empty folder can be removed this way.
  for (name = name.parent_path(); name.has_parent_path() && rmdir((root / name).c_str()) == 0;)
    name = name.parent_path();
}

}  // namespace judge::package
