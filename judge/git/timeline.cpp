#include "git/timeline.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace judge::git {
namespace {

/// 1991. No clock of ours reads dates from before 1990.
constexpr std::int64_t kEarliestSeconds = 662'688'000;

class Timeline {
 public:
  explicit Timeline(const std::vector<Commit>& commits) : commits_(commits) {
    for (const Commit& commit : commits) byId_[commit.id] = &commit;
  }

  std::vector<Version> through(const std::vector<Sighting>& sightings) && {
    std::int64_t notBefore = kEarliestSeconds;
    std::string tip;
    for (const Sighting& sighting : sightings) {
      // A repository that was out of sight for a while comes back as it was.
      if (!sighting.tip.empty() && std::exchange(tip, sighting.tip) != sighting.tip) add(sighting, notBefore);
      notBefore = std::max({notBefore, sighting.began, versions_.empty() ? 0 : versions_.back().seconds});
    }
    return std::move(versions_);
  }

 private:
  const Commit* find(const std::string& id) const {
    const auto found = byId_.find(id);
    return found == byId_.end() ? nullptr : found->second;
  }

  /// Newest first. A branch that was only set back has its tip as news.
  std::vector<const Commit*> newsUpTo(const std::string& tip) const {
    std::vector<const Commit*> news;
    for (const Commit* commit = find(tip); commit != nullptr && news.size() < commits_.size();) {
      if (!news.empty() && visits_.contains(commit)) break;
      news.push_back(commit);
      commit = commit->parents.empty() || visits_.contains(commit) ? nullptr : find(commit->parents[0]);
    }
    return news;
  }

  /// The latest date of each commit and of all that it builds on. One after `now` comes from a wrong clock,
  /// and must not make all later work late.
  std::map<const Commit*, std::int64_t> latestDates(std::int64_t now) const {
    std::map<const Commit*, std::int64_t> dates;
    for (const Commit& commit : commits_) {
      const auto seen = firstSeen_.find(&commit);
      std::int64_t latest =
          commit.seconds <= (seen == firstSeen_.end() ? now : seen->second) ? commit.seconds : 0;
      for (const std::string& parent : commit.parents) latest = std::max(latest, dates[find(parent)]);
      dates[&commit] = latest;
    }
    return dates;
  }

  void add(const Sighting& sighting, std::int64_t notBefore) {
    const auto dates = latestDates(sighting.ended);
    const std::size_t first = versions_.size();
    for (const Commit* commit : newsUpTo(sighting.tip)) {
      Version version{*commit, dates.at(commit), Version::Dated::AsCommitted, sighting.ended,
                      visits_[commit]++};
      if (version.seconds > commit->seconds) version.dated = Version::Dated::ByEarlierCommit;
      if (version.seconds < notBefore && notBefore > kEarliestSeconds)
        version.dated = Version::Dated::ByEarlierPull;
      version.seconds = std::max(version.seconds, notBefore);
      if (commit->seconds > sighting.ended) {
        version.seconds = versions_.size() > first ? versions_.back().seconds : sighting.ended;
        version.dated = Version::Dated::ByFirstSighting;
      }
      firstSeen_.try_emplace(commit, sighting.ended);
      versions_.push_back(std::move(version));
    }
    std::reverse(versions_.begin() + first, versions_.end());
  }

  const std::vector<Commit>& commits_;
  std::map<std::string, const Commit*> byId_;
  std::map<const Commit*, int> visits_;
  std::map<const Commit*, std::int64_t> firstSeen_;
  std::vector<Version> versions_;
};

}  // namespace

std::vector<Version> timelineOf(const std::vector<Commit>& commits, const std::vector<Sighting>& sightings) {
  return Timeline(commits).through(sightings);
}

}  // namespace judge::git
