#pragma once

#include "git/timeline.hpp"
#include "session/git_roster.hpp"
#include "store/store.hpp"

// A student's address may change between pulls: the repository was renamed, or the roster was wrong.

namespace judge::session {

/// What the pulls have found at one address.
struct KeptRepository {
  std::string address;
  git::Repository repository;
  std::vector<Sighting> sightings;  ///< Oldest first.

  /// Parents first. A backup of the record has no repositories, and so none.
  std::vector<git::Commit> commits() const;
};

/// All from which a person's work for the assignment has been pulled.
std::set<std::string> addressesOf(store::Store& store, const std::string& assignment, std::int64_t person);
/// `authors` has, by person, the key of their owner.
void rememberAddresses(store::Store& store, const std::string& assignment,
                       const std::vector<RepositoryOwner>& owners,
                       const std::map<std::int64_t, std::string>& authors);

struct Lineage {
  std::vector<git::Version> versions;  ///< Those that the present repository holds.
  std::vector<std::string> unrelated;  ///< The former addresses that had other commits only.
};

/// A former address that has a commit in common with the present one is the same repository, so what the
/// pulls saw there still bounds the dates.
Lineage lineageOf(const KeptRepository& present, const std::vector<KeptRepository>& former);

}  // namespace judge::session
