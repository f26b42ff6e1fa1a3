#pragma once

#include "session/pull.hpp"

namespace judge::session {

/// What every pull does before and after it stores the work.
class PullSteps {
 public:
  PullSteps(Session& session, store::Store& store) : session_(session), store_(store) {}

  /// Follows renames, and finds or adds the person of each participant. Gives the counts of people.
  PullSummary begin(std::vector<store::Participant> participants, const fs::path& roster);
  /// Stores what was not graded, and checks that a server could start. Returns the policy that it would have.
  course::AttemptPolicy finish(const std::vector<UnmatchedFile>& unmatched);

  const course::Assignment& assignment() const { return assignment_; }
  /// By the key of a student or a team of the pull, in the order of their ids.
  const std::map<std::string, std::vector<std::int64_t>>& owners() const { return owners_; }
  /// Those who have another team on the site than at the last pull.
  const std::vector<store::Participant>& movers() const { return movers_; }
  /// Also those who have left since an earlier pull, each with all the ids that the record has for them.
  std::vector<store::Participant> everybody() const;

 private:
  void findStandIns(const std::vector<store::Participant>& now);
  void placePeople(std::vector<store::Participant>& now, const fs::path& roster) const;
  void endAnonymity(store::Participant& participant);
  /// Gives a person to each who has none.
  void savePeople(std::vector<store::Participant>& now);

  Session& session_;
  store::Store& store_;
  const course::Assignment assignment_ = session_.assignment.fittedTo(session_.outline().problems);
  std::map<std::int64_t, store::Participant> earlier_;  ///< By person, from the pulls before this one.
  std::map<std::string, std::vector<std::int64_t>> owners_;
  std::vector<store::Participant> movers_;
};

/// The same for the same program and data, whenever and by whichever way they came.
std::string digestOfWork(const AttemptFiles& files);

}  // namespace judge::session
