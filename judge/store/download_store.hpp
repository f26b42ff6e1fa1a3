#pragma once

#include "model/attempt.hpp"
#include "model/class.hpp"
#include "store/database.hpp"

namespace judge::store {

/// A person as one assignment's download names them. Moodle's numbers hold for that assignment alone.
struct Participant {
  std::int64_t person = 0;
  Student student;
  std::string team;  ///< The key and the id of the team whose work it is, or empty.
  std::string teamId;
  SiteTerms terms;
  std::string account;       ///< The site and its own id for them, after a pull from there. Otherwise empty.
  bool isAnonymous = false;  ///< The site marks blindly, so this person stands in for the real one.
  std::string siteState;     ///< A digest of their team, terms and hand-ins at the last pull from the site.

  /// The key under which their work is handed in.
  const std::string& author() const { return team.empty() ? student.key : team; }
};

/// A file of a download that no attempt holds.
struct LeftFile {
  std::string path;
  std::int64_t person = 0;  ///< 0 if it is nobody's.
  std::string reason;
};

/// The part of a Store that only a pull writes.
class DownloadStore {
 public:
  explicit DownloadStore(Database& database) : database_(database) {}

  /// None unless the assignment was pulled.
  std::vector<Participant> participantsAt(const std::string& assignment) const;
  /// Of all assignments.
  std::vector<Participant> participantsWithAccounts() const;
  void save(const std::string& assignment, const Participant& participant);
  /// The anonymous ones stay, since nothing else says whom they stand for.
  void forgetNamedParticipants(const std::string& assignment);
  /// Gives all that is `from`'s to `into`, and forgets the first.
  void mergePerson(std::int64_t from, std::int64_t into);

  std::vector<LeftFile> leftFilesAt(const std::string& assignment) const;
  void setLeftFiles(const std::string& assignment, const std::vector<LeftFile>& files);

  /// For a time that a later pull has learnt.
  void setTime(std::int64_t attempt, const SubmissionTime& time);
  /// Sets what a later pull says of a stored attempt: its owners, time and origin.
  void update(const Attempt& attempt);
  /// The attempt is no longer anybody's, and so is in no list. Its files stay.
  void withdraw(std::int64_t attempt);

 private:
  std::vector<Participant> participantsWhere(const std::string& condition, const std::string& value) const;

  Database& database_;
};

}  // namespace judge::store
