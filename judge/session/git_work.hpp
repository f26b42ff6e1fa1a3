#pragma once

#include <mutex>

#include "course/attempt_policy.hpp"
#include "git/timeline.hpp"

namespace judge::session {

/// One repository of a student or a team.
struct History {
  std::string student;
  std::string shown;
  git::Repository repository;
  std::vector<git::Version> versions;
  /// Those of each member, who may have an extension of their own.
  std::vector<course::StudentOverrides> terms;
  std::set<std::string> wanted;  ///< The origins of versions that are to be delivered in any case.
};

/// Chooses the commits that are attempts, and writes them out for as long as it lives. Thread-safe.
///
/// They are the last in time, the first few late ones, so that an extension seldom needs another pull, and
/// the last of each late day. What a day costs is for the AttemptPolicy to say, since free late days depend
/// on other assignments.
class CommitPicker {
 public:
  explicit CommitPicker(const course::Assignment& assignment) : assignment_(assignment) {}

  /// Oldest first.
  std::vector<Delivery> deliveriesOf(const History& history);
  /// A `JE` in the place of work that we could not get, at the last moment that is in time.
  Delivery standInFor(const std::string& student, const course::StudentOverrides& terms,
                      const std::string& doubt) const;
  SubmissionTime timeOf(const git::Version& version, const course::StudentOverrides& terms) const;

  void note(const std::string& text);
  /// What the teacher should know, sorted.
  std::vector<std::string> notes() const;

 private:
  std::set<std::size_t> choose(const History& history) const;
  Delivery deliveryOf(const History& history, const git::Version& version);
  void noteDate(const std::string& shown, const git::Version& version);
  void rememberStart(const History& history);

  const course::Assignment& assignment_;
  const TempFolder shared_;
  const TempFolder folder_;
  mutable std::mutex mutex_;
  std::set<std::string> notes_;
  // A short history is known by its trees, since each copy of a template has commits of its own.
  std::size_t histories_ = 0;
  std::map<std::string, std::size_t> wentOn_;                   ///< How many went on from each such start.
  std::map<std::string, std::vector<std::string>> stayed_;      ///< Who did not.
  std::map<std::string, std::vector<std::string>> wentOnLate_;  ///< Who did only after the deadline.
};

}  // namespace judge::session
