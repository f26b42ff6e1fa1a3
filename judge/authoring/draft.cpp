#include "authoring/draft.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "package/change.hpp"
#include "package/load.hpp"

namespace judge::authoring {
namespace {

/// Makes `folder` a real folder. If it was a link to one, it gets a link to each entry of that one.
void openUp(const fs::path& folder) {
  const fs::path target = fs::is_symlink(folder) ? fs::read_symlink(folder) : fs::path();
  if (!target.empty()) fs::remove(folder);
  fs::create_directory(folder);
  if (target.empty()) return;
  for (const fs::path& entry : listFolder(target)) fs::create_symlink(entry, folder / entry.filename());
}

}  // namespace

Draft::Draft(const package::Problem& original) : original_(original) {
  // grading.yaml may name files above the problem, so the draft lies as deep as the original.
  const fs::path real = fs::canonical(original.root);
  root_ = scratch_.path() / real.parent_path().relative_path() / original.name;
  fs::create_directories(root_.parent_path());
  fs::create_symlink(real, root_);
  for (const fs::path& file : original.rules.namedFiles) {
    const fs::path name = file.lexically_relative(original.root);
    const fs::path link = (root_ / name).lexically_normal();
    if (isWithin(link, root_) || !isWithin(link, scratch_.path()) || fs::is_symlink(link)) continue;
    fs::create_directories(link.parent_path());
    fs::create_symlink(real / name, link);
  }
  openUp(root_);
}

void Draft::openFoldersAbove(const fs::path& name) {
  fs::path folder = root_;
  for (const fs::path& part : name.parent_path()) openUp(folder /= part);
}

void Draft::put(const std::string& name, const job::Blob& content) {
  if (!isWithin(name, "."))
    throw OperatorError("{}: cannot write {}, which lies outside its folder", original_.origin, name);
  const bool stored =
      fs::exists(original_.root / name) && job::Blob::ofFile(original_.root / name) == content;
  if (removals_.erase(name) == 0 && stored) return;
  openFoldersAbove(name);
  content.saveAs(root_ / name);
  if (!stored) changes_.insert(name);
}

void Draft::remove(const std::string& name) {
  openFoldersAbove(name);
  package::removeWithEmptyFolders(root_, name);
  removals_.insert(name);
}

package::Problem Draft::loadBy(bool finished) const {
  const auto withRealPaths = [&](const std::string& message) {
    return replaced(replaced(message, (root_ / "").string(), (original_.origin / "").string()),
                    root_.string(), original_.origin.string());
  };
  try {
    package::Problem problem = finished ? package::loadProblem(root_, original_.encoding)
                                        : package::loadUnfinishedProblem(root_, original_.encoding);
    problem.origin = original_.origin;
    for (std::string& warning : problem.warnings) warning = withRealPaths(warning);
    return problem;
  } catch (const OperatorError& error) {
    throw OperatorError("{}", withRealPaths(error.what()));
  }
}

void Draft::commit() const {
  if (original_.unpacked && !(changes_.empty() && removals_.empty())) {
    throw OperatorError("{}: a zip cannot be changed; unpack it first", original_.origin);
  }
  package::Change change{.removals = removals_};
  for (const std::string& name : changes_) change.files[name] = root_ / name;
  package::applyChange(original_.root, change);
}

}  // namespace judge::authoring
