#pragma once

#include <memory>
#include <set>

#include "base/error.hpp"
#include "base/temp_folder.hpp"

// git/ reads and fetches students' repositories with the teacher's own `git`. A repository is a student's
// input, so git never runs in one: it runs in a repository of ours, which has only the other's objects and
// branches. `timeline` says when each commit was handed in. Nothing here knows a deadline.
//
// Whatever cannot be done is a JudgeError with only the cause.

namespace judge::git {

struct Commit {
  std::string id;
  std::string tree;
  std::vector<std::string> parents;
  std::int64_t seconds = 0;  ///< The committer's date, which is whatever the student says.
  int offset = 0;            ///< Of the committer's clock from UTC, in seconds.
};

/// Why a folder's history is not read: it has none, or it points outside itself.
struct NoHistory : JudgeError {
  using JudgeError::JudgeError;
};

/// Where the default branch does not exist, as after `git init --bare` with another name for it. The full
/// names of the `branches` start with `prefix`. Empty if there is none.
std::string likelyBranch(const std::vector<std::string>& branches, const std::string& prefix);

class Repository {
 public:
  /// One that we made.
  explicit Repository(fs::path own) : folder_(std::move(own)) {}
  /// A view of somebody's clone or bare repository.
  static Repository viewOf(const fs::path& folder);

  const fs::path& folder() const { return folder_; }
  /// The commit that is checked out, or else that of the origin's likely branch. Empty if there is none yet.
  std::string head() const;
  /// The newest commits that lead to `tips`, parents first. A tip that is not there is passed over.
  std::vector<Commit> commits(const std::set<std::string>& tips) const;
  /// Whether the commit's parents were left out, as in a shallow clone.
  bool isCutAt(const Commit& commit) const;

 private:
  fs::path folder_;
  std::shared_ptr<const TempFolder> view_;
};

}  // namespace judge::git
