#pragma once

#include <set>

#include "job/job.hpp"
#include "package/problem.hpp"

namespace judge::authoring {

/// A problem as it would be with some files added, replaced or removed. A change is tried here first, so that
/// one that fails leaves the real folder as it was.
class Draft {
 public:
  /// `original` must outlive it.
  explicit Draft(const package::Problem& original);

  /// `name` is relative to the problem's folder.
  void put(const std::string& name, const job::Blob& content);
  void remove(const std::string& name);

  /// For reading only.
  const fs::path& root() const { return root_; }

  /// Messages name the real files.
  package::Problem loadUnfinished() const { return loadBy(false); }
  package::Problem load() const { return loadBy(true); }

  /// The files whose content would differ from what is stored.
  const std::set<std::string>& changes() const { return changes_; }
  const std::set<std::string>& removals() const { return removals_; }

  /// Stores all the changes or none, and needs package::lockProblems(). A zip cannot be changed: that is an
  /// OperatorError.
  void commit() const;

 private:
  package::Problem loadBy(bool finished) const;
  void openFoldersAbove(const fs::path& name);

  const package::Problem& original_;
  TempFolder scratch_;
  fs::path root_;
  std::set<std::string> changes_;
  std::set<std::string> removals_;
};

}  // namespace judge::authoring
