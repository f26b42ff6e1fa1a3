#include "session/git_work.hpp"

#include <algorithm>

#include "course/deadlines.hpp"
#include "git/checkout.hpp"
#include "report/wording.hpp"

namespace judge::session {
namespace {

/// A repository may go on for a whole term after the deadline.
constexpr std::size_t kLateCommitsPicked = 10;
constexpr std::size_t kMostLateDaysPicked = 20;
/// A host may add a few commits of its own to the teacher's.
constexpr std::size_t kMostStarterCommits = 5;

std::string originOf(const git::Version& version) {
  return version.commit.id + (version.returns > 0 ? fmt::format("/{}", version.returns) : "");
}

std::string wallTime(std::int64_t seconds) {
  return replaced(course::exactTime(seconds), "Z", "");
}

}  // namespace

SubmissionTime CommitPicker::timeOf(const git::Version& version,
                                    const course::StudentOverrides& terms) const {
  return {.time = course::goesByWallClock(assignment_, terms)
                      ? wallTime(version.seconds + version.commit.offset)
                      : course::exactTime(version.seconds),
          .commit = version.commit.id,
          .seen = version.seen};
}

Delivery CommitPicker::standInFor(const std::string& student, const course::StudentOverrides& terms,
                                  const std::string& doubt) const {
  const std::optional<course::Moment> due = course::deadlineOf(assignment_, terms);
  const double grace = assignment_.late ? assignment_.late->graceMinutes * 60 : 0;
  const std::int64_t seconds = due ? due->seconds + static_cast<std::int64_t>(grace) : course::now().seconds;
  return {.student = student,
          .origin = "unread",
          .shown = student,
          .time = {.time = course::goesByWallClock(assignment_, terms) ? wallTime(seconds)
                                                                       : course::exactTime(seconds),
                   .isUnread = true},
          .doubt = doubt,
          .isProvisional = true};
}

std::set<std::size_t> CommitPicker::choose(const History& history) const {
  const std::vector<git::Version>& versions = history.versions;
  std::set<std::size_t> chosen{versions.size() - 1};
  for (const course::StudentOverrides& terms : history.terms) {
    const auto daysOf = [&](const git::Version& version) {
      return course::daysLate(assignment_, terms, timeOf(version, terms));
    };
    const std::size_t late = std::ranges::upper_bound(versions, 0, {}, daysOf) - versions.begin();
    for (std::size_t i = late; i < std::min(versions.size() - 1, late + kLateCommitsPicked); ++i) {
      // No deadline falls between two commits of one second, and a record could not tell their order.
      if (versions[i].seconds != versions[i + 1].seconds) chosen.insert(i);
    }
    auto next = versions.begin();
    for (std::size_t days = 0; days <= kMostLateDaysPicked && next != versions.end(); ++days) {
      next = std::ranges::upper_bound(next + 1, versions.end(), daysOf(*next), {}, daysOf);
      chosen.insert(next - versions.begin() - 1);
    }
  }
  for (std::size_t i = 0; i < versions.size(); ++i) {
    if (history.wanted.contains(originOf(versions[i]))) chosen.insert(i);
  }
  return chosen;
}

std::vector<Delivery> CommitPicker::deliveriesOf(const History& history) {
  if (history.versions.empty()) return {};
  rememberStart(history);
  std::vector<Delivery> deliveries;
  const course::StudentOverrides& terms = history.terms.front();
  const git::Version& first = history.versions.front();
  if (course::daysLate(assignment_, terms, timeOf(first, terms)) > 0 &&
      history.repository.isCutAt(first.commit)) {
    deliveries.push_back(standInFor(history.student, terms,
                                    history.shown + ": its history does not go back to the deadline; "
                                                    "in a shallow clone, run `git fetch --unshallow`"));
  }
  for (const std::size_t index : choose(history)) {
    Delivery delivery = deliveryOf(history, history.versions[index]);
    // Clocks in two zones may disagree on the order.
    if (!deliveries.empty()) delivery.time.time = std::max(delivery.time.time, deliveries.back().time.time);
    deliveries.push_back(std::move(delivery));
  }
  if (course::goesByWallClock(assignment_, terms)) {
    note(assignment_.file.string() +
         ": has no 'time_zone', so each commit goes by the clock of whoever made it");
  }
  return deliveries;
}

Delivery CommitPicker::deliveryOf(const History& history, const git::Version& version) {
  Delivery delivery{.student = history.student,
                    .origin = originOf(version),
                    .folder = folder_.path() / temporaryPath().filename(),
                    .shown = history.shown + "@" + report::shortCommit(version.commit.id),
                    .time = timeOf(version, history.terms.front())};
  noteDate(delivery.shown, version);
  try {
    const std::vector<std::string> submodules =
        git::checkOut(history.repository, version.commit.id, delivery.folder, shared_.path());
    if (!submodules.empty())
      note(fmt::format("{}: has a submodule, {}, which is not fetched", history.shown,
                       shortened(submodules[0], 200)));
  } catch (const std::exception& fault) {
    removeTree(delivery.folder);
    delivery.doubt = delivery.shown + ": " + fault.what();
    delivery.isProvisional = true;
  }
  return delivery;
}

void CommitPicker::noteDate(const std::string& shown, const git::Version& version) {
  using Dated = git::Version::Dated;
  if (version.dated == Dated::AsCommitted) return;
  const char* cause = version.dated == Dated::ByEarlierPull     ? "but a later pull did not find it there"
                      : version.dated == Dated::ByEarlierCommit ? "but builds on a later commit"
                                                                : "which was in the future";
  note(fmt::format("{}: is dated {}, {}; it counts from {}", shown,
                   assignment_.clock.text({version.commit.seconds}), cause,
                   assignment_.clock.text({version.seconds})));
}

void CommitPicker::rememberStart(const History& history) {
  const auto isLate = [&](const git::Version& version) {
    return course::daysLate(assignment_, history.terms.front(), timeOf(version, history.terms.front())) > 0;
  };
  const std::lock_guard lock(mutex_);
  ++histories_;
  std::string trees;
  for (std::size_t i = 0; i < std::min(kMostStarterCommits, history.versions.size()); ++i) {
    trees += history.versions[i].commit.tree;
    if (i + 1 < history.versions.size()) {
      ++wentOn_[trees];
      if (!isLate(history.versions[i]) && isLate(history.versions[i + 1]))
        wentOnLate_[trees].push_back(history.shown);
    } else {
      stayed_[trees].push_back(history.shown);
    }
  }
}

void CommitPicker::note(const std::string& text) {
  const std::lock_guard lock(mutex_);
  notes_.insert(text);
}

std::vector<std::string> CommitPicker::notes() const {
  const std::lock_guard lock(mutex_);
  // The starter is what most began with, and some went on from. It is only named, since that is a guess.
  std::set<std::string> all = notes_;
  const auto noteStarters = [&](const std::map<std::string, std::vector<std::string>>& namesByStart,
                                const char* text) {
    for (const auto& [trees, names] : namesByStart) {
      const std::size_t stayed = stayed_.contains(trees) ? stayed_.at(trees).size() : 0;
      if (!wentOn_.contains(trees) || (wentOn_.at(trees) + stayed) * 2 <= histories_) continue;
      for (const std::string& name : names) all.insert(name + text);
    }
  };
  noteStarters(stayed_, ": seems to hold only the starter, which is graded as it is");
  if (assignment_.late && std::ranges::any_of(assignment_.items, &course::Assignment::Item::isManual)) {
    noteStarters(
        wentOnLate_,
        ": seems to have only the starter in time, with which manual marks may escape the late penalty; "
        "give 'handed_in' to charge it");
  }
  return {all.begin(), all.end()};
}

}  // namespace judge::session
