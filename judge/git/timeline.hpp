#pragma once

#include "git/repository.hpp"
#include "model/sighting.hpp"

namespace judge::git {

/// A commit as the newest of the default branch, from some time on.
struct Version {
  enum class Dated {
    AsCommitted,
    ByEarlierCommit,  ///< That has a later date than its own.
    ByEarlierPull,    ///< That did not see it, though its own date is older.
    ByFirstSighting,  ///< Its own date lay in the future.
  };

  Commit commit;
  std::int64_t seconds = 0;
  Dated dated = Dated::AsCommitted;
  std::int64_t seen = 0;  ///< The end of the first sighting.
  int returns = 0;        ///< How often the branch had been there before.
};

/// All that the default branch has been, oldest first, with what a forced push has since removed. `commits`
/// come parents first, and `sightings` oldest first.
///
/// A branch goes by first parents, so the commits of a side branch arrive with their merge. A version is no
/// older than the commits that it builds on, nor than the last pull that found something else, and no newer
/// than the pull that first saw it.
std::vector<Version> timelineOf(const std::vector<Commit>& commits, const std::vector<Sighting>& sightings);

}  // namespace judge::git
