#pragma once

#include "lms/site.hpp"
#include "session/session.hpp"
#include "store/download_store.hpp"

namespace judge::session {

/// The session's assignment as its course site has it at this moment, in the record's terms.
class SiteCourse {
 public:
  /// Asks the site. No `site` in the assignment file, and no token, are an OperatorError.
  SiteCourse(const Session& session, double timeoutSeconds);

  lms::Site& site() const { return *site_; }
  const lms::SiteAddress& address() const { return address_; }
  const lms::SiteAssignment& assignment() const { return assignment_; }
  const lms::SiteClass& listed() const { return listed_; }
  /// One for each of `listed().people`, with no `person`.
  const std::vector<store::Participant>& participants() const { return participants_; }
  /// The key of the student or the team, or empty if they are not among the people.
  std::string authorOf(const lms::SiteHandIn& handIn) const;

 private:
  void nameAuthors();
  void noteStates(const course::Assignment& ours);

  lms::SiteAddress address_;
  lms::HttpClient client_;
  std::unique_ptr<lms::Site> site_;
  lms::SiteAssignment assignment_;
  lms::SiteClass listed_;
  std::vector<store::Participant> participants_;
  std::map<std::string, std::string> keysOfUsers_;  ///< Of those who are in no team.
  std::map<std::string, std::string> keysOfTeams_;
};

}  // namespace judge::session
