#include "store/download_store.hpp"

#include <array>

#include "base/text.hpp"

namespace judge::store {
namespace {

constexpr std::array<std::string_view, 3> kIdKinds{"own", "canvas", "moodle"};

}  // namespace

std::vector<Participant> DownloadStore::participantsAt(const std::string& assignment) const {
  return participantsWhere("assignment = ?", assignment);
}

std::vector<Participant> DownloadStore::participantsWithAccounts() const {
  return participantsWhere("account != ?", "");
}

std::vector<Participant> DownloadStore::participantsWhere(const std::string& condition,
                                                          const std::string& value) const {
  std::vector<Participant> all;
  for (Database::Query row(
           database_,
           "SELECT person, key, name, site_id, id_kind, other_ids, team, team_id, due, excused, "
           "account, anonymous, site_state FROM participants WHERE " +
               condition + " ORDER BY person",
           value);
       row.step();) {
    all.push_back({row.number(),
                   {.key = row.text(),
                    .name = row.text(),
                    .id = row.text(),
                    .idKind = valueNamed<Student::IdKind>(row.text(), kIdKinds),
                    .otherIds = splitLines(row.text())},
                   row.text(),
                   row.text(),
                   {row.text(), row.number() != 0},
                   row.text(),
                   row.number() != 0,
                   row.text()});
  }
  return all;
}

void DownloadStore::save(const std::string& assignment, const Participant& participant) {
  const Student& student = participant.student;
  database_.run("REPLACE INTO participants VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", assignment,
                participant.person, student.key, student.name, student.id,
                kIdKinds.at(static_cast<std::size_t>(student.idKind)), joined(student.otherIds, "\n"),
                participant.team, participant.teamId, participant.terms.due,
                std::int64_t{participant.terms.isExcused}, participant.account,
                std::int64_t{participant.isAnonymous}, participant.siteState);
}

void DownloadStore::forgetNamedParticipants(const std::string& assignment) {
  database_.run("DELETE FROM participants WHERE assignment = ? AND NOT anonymous", assignment);
}

void DownloadStore::mergePerson(std::int64_t from, std::int64_t into) {
  std::vector<std::string> updates;
  for (Database::Query row(
           database_,
           "SELECT printf('UPDATE OR REPLACE %w SET %w = ?1 WHERE %w = ?2', name, link.\"from\", "
           "link.\"from\") FROM sqlite_master, pragma_foreign_key_list(name) AS link "
           "WHERE link.\"table\" = 'people'");
       row.step();)
    updates.push_back(row.text());
  database_.transaction([&] {
    for (const std::string& update : updates) database_.run(update, into, from);
    database_.run("DELETE FROM people WHERE id = ?", from);
  });
}

std::vector<LeftFile> DownloadStore::leftFilesAt(const std::string& assignment) const {
  std::vector<LeftFile> all;
  for (Database::Query row(
           database_, "SELECT path, person, reason FROM unmatched_files WHERE assignment = ? ORDER BY rowid",
           assignment);
       row.step();)
    all.push_back({row.text(), row.number(), row.text()});
  return all;
}

void DownloadStore::setLeftFiles(const std::string& assignment, const std::vector<LeftFile>& files) {
  database_.transaction([&] {
    database_.run("DELETE FROM unmatched_files WHERE assignment = ?", assignment);
    for (const LeftFile& file : files)
      database_.run("INSERT INTO unmatched_files VALUES (?, ?, nullif(?, 0), ?)", assignment, file.path,
                    file.person, file.reason);
  });
}

void DownloadStore::setTime(std::int64_t attempt, const SubmissionTime& time) {
  database_.run(
      "UPDATE attempts SET site_time = ?, site_late = ?, git_commit = ?, git_seen = ?, "
      "git_uncommitted = ?, git_unread = ? WHERE id = ?",
      time.time, std::int64_t{time.isLate}, time.commit, time.seen, std::int64_t{time.isUncommitted},
      std::int64_t{time.isUnread}, attempt);
}

void DownloadStore::update(const Attempt& attempt) {
  database_.transaction([&] {
    database_.run("UPDATE attempts SET person = ?, team = ?, origin = ?, provisional = ? WHERE id = ?",
                  attempt.person, attempt.team, attempt.origin, std::int64_t{attempt.isProvisional},
                  attempt.id);
    setTime(attempt.id, attempt.time);
    withdraw(attempt.id);
    for (const std::int64_t owner : attempt.owners)
      database_.run("INSERT INTO owners VALUES (?, ?)", attempt.id, owner);
  });
}

void DownloadStore::withdraw(std::int64_t attempt) {
  database_.run("DELETE FROM owners WHERE attempt = ?", attempt);
}

}  // namespace judge::store
