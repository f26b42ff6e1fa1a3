#pragma once

#include "session/class_record.hpp"

namespace judge::session {

/// How the doubt begins of a hand-in that a site did not give us.
inline const std::string kNotFetched = "the hand-in could not be fetched: ";

struct PullSummary {
  std::size_t people = 0;
  std::size_t newPeople = 0;
  std::size_t attempts = 0;
  std::size_t newAttempts = 0;
  std::vector<std::string> outdated;   ///< The paths of work of which the store has a newer version.
  std::vector<std::string> undecided;  ///< Work that has no score until the teacher settles something.
  std::vector<std::string> unmatched;  ///< Files that are not graded.
  std::vector<std::string> unfetched;  ///< What we failed to get, so that the pull is not complete.
  std::vector<std::string> notes;
  std::map<std::int64_t, std::string> authors;  ///< By person, the key of their student or team in the pull.
};

/// What a course site, or the students' repositories, offer for one assignment.
struct Offer {
  /// With no `person` yet. The keys of students and teams are unique together.
  std::vector<store::Participant> people;
  std::vector<Delivery> deliveries;  ///< Those of each student or team come oldest first.
  fs::path roster;                   ///< The sheet whose column `was` says who is who, or empty.
};

/// Adds to a course's store what is new in a download, whose work has been chosen. `roster` is the sheet that
/// it was read with, or empty. What a server could not start with is an OperatorError, so call it in a
/// transaction.
PullSummary pull(Session& session, const ClassRecord& download, const fs::path& roster, store::Store& store);

/// The same for an offer. A delivery is stored once, and only for the problems whose work has changed. One
/// that is no longer offered stays, unless it is provisional.
PullSummary pull(Session& session, const Offer& offer, store::Store& store);

}  // namespace judge::session
