#pragma once

#include "git/fetch.hpp"
#include "session/git_roster.hpp"
#include "session/pull.hpp"

namespace judge::session {

/// A pull from the repositories that the assignment's `git` names.
class GitPull {
 public:
  /// Only reads the roster. A mistake in it or in `git` is an OperatorError.
  GitPull(Session& session, const fs::path& roster, const fs::path& data);

  /// Fetches every repository into the data folder. What is seen of each is stored at once, so call it in no
  /// transaction: an interrupted pull still proves which commits were not there.
  void fetch(store::Store& store);
  /// Stores the class and the commits that are attempts. Call it in a transaction. Work that may be there,
  /// but could not be fetched, is a `JE` until a later pull gets it. So is that of anybody `onSite` whom the
  /// roster lacks.
  PullSummary addTo(store::Store& store, const std::vector<store::Participant>& onSite);

 private:
  Session& session_;
  fs::path roster_;
  fs::path kept_;
  std::vector<RepositoryOwner> owners_;
  std::vector<git::Fetched> fetched_;  ///< One for each owner.
};

}  // namespace judge::session
