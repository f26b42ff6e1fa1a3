#include "session/git_moves.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace judge::session {
namespace {

std::string addressSettingOf(std::int64_t person) {
  return fmt::format("repositories of {}", person);
}

std::set<std::string> tipsOf(const std::vector<Sighting>& sightings) {
  std::set<std::string> tips;
  for (const Sighting& sighting : sightings) tips.insert(sighting.tip);
  tips.erase("");
  return tips;
}

}  // namespace

std::vector<git::Commit> KeptRepository::commits() const {
  if (!fs::exists(repository.folder() / "HEAD")) return {};
  return repository.commits(tipsOf(sightings));
}

std::set<std::string> addressesOf(store::Store& store, const std::string& assignment, std::int64_t person) {
  const std::vector<std::string> lines =
      splitLines(store.marking().setting(assignment, addressSettingOf(person)));
  std::set<std::string> addresses(lines.begin(), lines.end());
  addresses.erase("");
  return addresses;
}

void rememberAddresses(store::Store& store, const std::string& assignment,
                       const std::vector<RepositoryOwner>& owners,
                       const std::map<std::int64_t, std::string>& authors) {
  std::map<std::string, std::string> byAuthor;
  for (const RepositoryOwner& owner : owners) {
    if (owner.doubt.empty()) byAuthor[owner.student.key] = owner.address.shown();
  }
  for (const auto& [person, author] : authors) {
    std::set<std::string> addresses = addressesOf(store, assignment, person);
    if (byAuthor.contains(author) && addresses.insert(byAuthor.at(author)).second)
      store.marking().setSetting(assignment, addressSettingOf(person),
                                 joined({addresses.begin(), addresses.end()}, "\n"));
  }
}

Lineage lineageOf(const KeptRepository& present, const std::vector<KeptRepository>& former) {
  std::vector<git::Commit> commits = present.commits();
  std::set<std::string> held;
  for (const git::Commit& commit : commits) held.insert(commit.id);
  const auto isHeld = [&](const std::string& id) { return held.contains(id); };
  std::set<std::string> known = held;
  std::vector<Sighting> sightings;
  Lineage lineage;
  for (const KeptRepository& old : former) {
    const std::vector<git::Commit> its = old.commits();
    const std::set<std::string> tips = tipsOf(old.sightings);
    if (std::ranges::none_of(tips, isHeld) && std::ranges::none_of(its, isHeld, &git::Commit::id)) {
      if (!tips.empty() && !held.empty()) lineage.unrelated.push_back(old.address);
      continue;
    }
    std::ranges::copy_if(its, std::back_inserter(commits),
                         [&](const git::Commit& commit) { return known.insert(commit.id).second; });
    sightings.insert(sightings.end(), old.sightings.begin(), old.sightings.end());
  }
  sightings.insert(sightings.end(), present.sightings.begin(), present.sightings.end());
  if (sightings.size() > present.sightings.size()) std::ranges::stable_sort(sightings, {}, &Sighting::began);
  lineage.versions = git::timelineOf(commits, sightings);
  std::erase_if(lineage.versions, [&](const git::Version& version) { return !isHeld(version.commit.id); });
  return lineage;
}

}  // namespace judge::session
