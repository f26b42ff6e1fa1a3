#include "store/store.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::store {
namespace {

using Query = Database::Query;

constexpr std::array<std::string_view, 3> kDecisionKinds{"points", "extension", "storage"};
constexpr std::array<std::pair<std::string_view, SourceFiles AttemptFiles::*>, 3> kFileRoles{
    {{"upload", &AttemptFiles::uploads}, {"program", &AttemptFiles::program}, {"data", &AttemptFiles::data}}};

constexpr std::array<std::string_view, 2> kStaffRoles{"teacher", "marker"};
// The tables that name an assignment, and those of them that name an item too.
constexpr std::array kTablesByAssignment{"attempts", "releases", "settings", "participants",
                                         "unmatched_files"};
constexpr std::array kTablesByItem{"decisions",       "drafts",     "remarks",    "rubric_edits",
                                   "review_requests", "allotments", "group_marks"};

/// A pull may bring an older hand-in than it has brought before. Other attempts keep their places.
void sortDelivered(std::vector<Attempt>& attempts) {
  std::vector<Attempt> delivered;
  for (const Attempt& attempt : attempts) {
    if (!attempt.origin.empty()) delivered.push_back(attempt);
  }
  std::ranges::stable_sort(
      delivered, {}, [](const Attempt& each) -> const auto& { return each.time.time; });
  auto next = delivered.begin();
  for (Attempt& attempt : attempts) {
    if (!attempt.origin.empty()) attempt = std::move(*next++);
  }
}

}  // namespace

void Store::upgrade() {
  const std::int64_t version = database_->numberFrom("PRAGMA user_version");
  const std::string tables(dataFile("store/version-2.sql"));
  transaction([&] {
    if (version == 0) database_->runScript(tables);
    if (version == 1)
      database_->runScript(
          replaced(std::string(dataFile("store/from-version-1.sql")), "-- VERSION 2", tables));
    for (const char* part : {"", "-downloads", "-groups"}) {
      if (version < 3)
        database_->runScript(std::string(dataFile(fmt::format("store/version-3{}.sql", part))));
    }
    for (const char* part : {"", "-git"}) {
      if (version < 4)
        database_->runScript(std::string(dataFile(fmt::format("store/version-4{}.sql", part))));
    }
  });
}

std::vector<Person> Store::people() const {
  std::vector<Person> all;
  for (Query row(
           *database_,
           "SELECT *, EXISTS (SELECT 1 FROM participants WHERE person = id AND site_id = student_id AND "
           "id_kind = 'canvas') FROM people ORDER BY key");
       row.step();) {
    Person& person = all.emplace_back(
        Person{row.number(),
               {.key = row.text(), .name = row.text(), .id = row.text(), .otherIds = splitLines(row.text())},
               row.text(),
               row.text(),
               row.number() != 0,
               row.text()});
    person.student.identity = fmt::format("person/{}", person.id);
    if (row.number() != 0) person.student.idKind = Student::IdKind::Canvas;
  }
  return all;
}

void Store::save(Person& person) {
  const Student& student = person.student;
  person.id = database_->run("REPLACE INTO people VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?)", person.id,
                             student.key, student.name, student.id, joined(student.otherIds, "\n"),
                             person.team, person.was, std::int64_t{person.isEnrolled}, person.token);
}

std::vector<Staff> Store::staff() const {
  std::vector<Staff> all;
  for (Query row(*database_, "SELECT id, name, email, role, active, token FROM staff ORDER BY id");
       row.step();)
    all.push_back({row.number(), row.text(), row.text(), valueNamed<Staff::Role>(row.text(), kStaffRoles),
                   row.number() != 0, row.text()});
  return all;
}

void Store::save(Staff& member) {
  const std::int64_t added = database_->run(
      "INSERT INTO staff VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6) ON CONFLICT (id) "
      "DO UPDATE SET name = ?2, token = ?3, email = ?4, role = ?5, active = ?6",
      member.id, member.name, member.token, member.email,
      kStaffRoles.at(static_cast<std::size_t>(member.role)), std::int64_t{member.isActive});
  if (member.id == 0) member.id = added;
}

std::set<std::string> Store::signOutsAt(std::int64_t time) {
  std::set<std::string> cookies;
  for (Query row(*database_, "SELECT cookie FROM sign_outs WHERE ends >= ?", time); row.step();)
    cookies.insert(row.text());
  return cookies;
}

void Store::addSignOut(const std::string& cookie, std::int64_t ends) {
  transaction([&] {
    database_->run("DELETE FROM sign_outs WHERE ends < CAST(strftime('%s', 'now') AS INTEGER)");
    database_->run("REPLACE INTO sign_outs VALUES (?, ?)", cookie, ends);
  });
}

template <class... Values>
std::vector<Attempt> Store::attemptsWhere(const std::string& condition, const Values&... values) const {
  const std::string sql =
      "SELECT id, attempts.person, team, assignment, problem, site_time, site_late, received, bytes, "
      "shown_path, "
      "path, own.verdict, score, max_score, own.is_program, own.graded_by, cause, mistake, explained, "
      "repair_sought, repair, samples.verdict, samples.is_program, samples.graded_by, origin, provisional, "
      "git_commit, git_seen, git_uncommitted, git_unread, owners.person FROM "
      "attempts "
      "LEFT JOIN results AS own ON own.attempt = id LEFT JOIN sample_results AS samples ON samples.attempt = "
      "id "
      "JOIN owners ON owners.attempt = id WHERE " +
      condition + " ORDER BY id";
  std::vector<Attempt> all;
  for (Query row(*database_, sql, values...); row.step();) {
    Attempt attempt{row.number(),
                    row.number(),
                    {},
                    row.text(),
                    row.text(),
                    row.text(),
                    {row.text(), row.number() != 0, row.number()},
                    row.number(),
                    row.text(),
                    row.text()};
    const std::string verdict = row.text();
    attempt.result = AttemptResult{valueNamed<Result>(verdict, kResultNames),
                                   row.real(),
                                   row.real(),
                                   row.number() != 0,
                                   row.text(),
                                   row.text(),
                                   row.text(),
                                   row.number() != 0,
                                   row.number() != 0,
                                   row.text()};
    if (verdict.empty()) attempt.result.reset();
    const std::string sampleVerdict = row.text();
    attempt.sampleResult = AttemptResult{.verdict = valueNamed<Result>(sampleVerdict, kResultNames),
                                         .score = std::nullopt,
                                         .isProgram = row.number() != 0,
                                         .gradedBy = row.text(),
                                         .isHeld = true};
    if (sampleVerdict.empty()) attempt.sampleResult.reset();
    attempt.origin = row.text();
    attempt.isProvisional = row.number() != 0;
    attempt.time.commit = row.text();
    attempt.time.seen = row.number();
    attempt.time.isUncommitted = row.number() != 0;
    attempt.time.isUnread = row.number() != 0;
    if (all.empty() || all.back().id != attempt.id) all.push_back(std::move(attempt));
    all.back().owners.push_back(row.number());
  }
  sortDelivered(all);
  return all;
}

std::vector<Attempt> Store::attempts() const {
  return attemptsWhere("1");
}

std::vector<Attempt> Store::attemptsAt(const std::string& assignment) const {
  return attemptsWhere("assignment = ?", assignment);
}

std::vector<Attempt> Store::attemptsOf(std::int64_t owner) const {
  return attemptsWhere("id IN (SELECT attempt FROM owners WHERE person = ?)", owner);
}

std::optional<Attempt> Store::attempt(std::int64_t id) const {
  const std::vector<Attempt> found = attemptsWhere("id = ?", id);
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

void Store::add(Attempt& attempt, const AttemptFiles& files) {
  transaction([&] {
    attempt.id = database_->run(
        "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        attempt.person, attempt.team, attempt.assignment, attempt.problem, attempt.time.time,
        std::int64_t{attempt.time.isLate}, attempt.time.received, attempt.bytes, attempt.shownPath,
        attempt.path.native(), files.refusal, files.doubt, attempt.origin,
        std::int64_t{attempt.isProvisional}, attempt.time.commit, attempt.time.seen,
        std::int64_t{attempt.time.isUncommitted}, std::int64_t{attempt.time.isUnread});
    for (const std::int64_t owner : attempt.owners)
      database_->run("INSERT INTO owners VALUES (?, ?)", attempt.id, owner);
    for (const auto& [role, list] : kFileRoles) {
      for (const SourceFile& file : files.*list)
        database_->run("INSERT INTO files VALUES (?, ?, ?, ?)", attempt.id, role, file.name,
                       Bytes{file.text});
    }
  });
}

AttemptFiles Store::filesOf(std::int64_t attempt) const {
  Query head(*database_, "SELECT refusal, doubt FROM attempts WHERE id = ?", attempt);
  if (!head.step()) throw JudgeError("there is no attempt {}", attempt);
  AttemptFiles files{.refusal = head.text(), .doubt = head.text()};
  for (Query row(*database_, "SELECT role, name, content FROM files WHERE attempt = ? ORDER BY rowid",
                 attempt);
       row.step();) {
    const std::string stored = row.text();
    for (const auto& [role, list] : kFileRoles) {
      if (role == stored) (files.*list).push_back({row.text(), row.text()});
    }
  }
  return files;
}

std::int64_t Store::attemptWithKey(std::int64_t person, const std::string& key) const {
  Query row(*database_, "SELECT attempt FROM hand_in_keys WHERE person = ? AND key = ?", person, key);
  return row.step() ? row.number() : 0;
}

void Store::setKey(const Attempt& attempt, const std::string& key) {
  database_->run("INSERT INTO hand_in_keys VALUES (?, ?, ?)", attempt.person, key, attempt.id);
}

void Store::saveResultIn(const std::string& prefix, std::int64_t attempt, const AttemptResult& result,
                         const std::string& verdictJson) {
  transaction([&] {
    if (result.isHeld) {
      database_->run("REPLACE INTO " + prefix + "results VALUES (?, ?, ?, ?)", attempt,
                     nameOf(result.verdict), std::int64_t{result.isProgram}, result.gradedBy);
    } else {
      database_->run("REPLACE INTO " + prefix + "results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", attempt,
                     nameOf(result.verdict), result.score, result.maxScore, std::int64_t{result.isProgram},
                     result.gradedBy, result.cause, result.mistake, std::int64_t{result.isExplained},
                     std::int64_t{result.isRepairSought}, result.repair);
    }
    database_->run("REPLACE INTO " + prefix + "verdicts VALUES (?, ?)", attempt, verdictJson);
  });
}

void Store::saveResult(std::int64_t attempt, const AttemptResult& result, const std::string& verdictJson) {
  saveResultIn(result.isHeld ? "sample_" : "", attempt, result, verdictJson);
}

std::string Store::verdictJsonOf(std::int64_t attempt, bool isHeld) const {
  Query row(*database_, fmt::format("SELECT json FROM {}verdicts WHERE attempt = ?", isHeld ? "sample_" : ""),
            attempt);
  return row.step() ? row.text() : "";
}

void Store::saveProposed(std::int64_t attempt, const AttemptResult& result, const std::string& verdictJson) {
  saveResultIn("proposed_", attempt, result, verdictJson);
}

void Store::adoptProposed(bool withVerdicts) {
  transaction([&] {
    database_->run("REPLACE INTO results SELECT * FROM proposed_results");
    if (!withVerdicts) return;
    database_->run("REPLACE INTO verdicts SELECT * FROM proposed_verdicts");
    dropProposed();
  });
}

void Store::dropProposed() {
  transaction([&] { database_->runScript("DELETE FROM proposed_results; DELETE FROM proposed_verdicts"); });
}

std::string Store::draftOf(std::int64_t person, const std::string& assignment,
                           const std::string& problem) const {
  Query row(*database_, "SELECT content FROM drafts WHERE person = ? AND assignment = ? AND item = ?", person,
            assignment, problem);
  return row.step() ? row.text() : "";
}

void Store::saveDraft(std::int64_t person, const std::string& assignment, const std::string& problem,
                      const std::string& content) {
  database_->run("REPLACE INTO drafts VALUES (?, ?, ?, ?)", person, assignment, problem, Bytes{content});
}

std::vector<fs::path> Store::addedAssignments() const {
  std::vector<fs::path> files;
  for (Query row(*database_, "SELECT file FROM added_assignments ORDER BY rowid"); row.step();)
    files.emplace_back(row.text());
  return files;
}

void Store::setAddedAssignments(const std::vector<fs::path>& files) {
  transaction([&] {
    database_->run("DELETE FROM added_assignments");
    for (const fs::path& file : files)
      database_->run("INSERT INTO added_assignments VALUES (?)", file.native());
  });
}

template <class... Values>
std::vector<Decision> Store::decisionsWhere(const std::string& condition, const Values&... values) const {
  const std::string sql =
      "SELECT decisions.id, person, kind, assignment, item, value, comment, name, made, replaces, "
      "last_attempt "
      "FROM decisions JOIN staff ON staff.id = author WHERE " +
      condition + " ORDER BY decisions.id";
  std::vector<Decision> all;
  for (Query row(*database_, sql, values...); row.step();) {
    all.push_back({row.number(), row.number(), valueNamed<Decision::Kind>(row.text(), kDecisionKinds),
                   row.text(), row.text(), row.text(), row.text(), row.text(), row.number(), row.number(),
                   row.number()});
  }
  return all;
}

std::vector<Decision> Store::decisions() const {
  return decisionsWhere("1");
}

std::vector<Decision> Store::decisionsAt(const std::string& assignment) const {
  return decisionsWhere("assignment = ?", assignment);
}

std::vector<Decision> Store::decisionsOf(std::int64_t person) const {
  return decisionsWhere("person = ?", person);
}

void Store::add(Decision& decision) {
  transaction([&] {
    for (const Decision& earlier : decisionsOf(decision.person)) {
      if (earlier.kind == decision.kind && earlier.assignment == decision.assignment &&
          earlier.item == decision.item)
        decision.replaces = earlier.id;
    }
    decision.id = database_->run(
        "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, (SELECT id FROM staff WHERE name = ?), ?, "
        "nullif(?, 0), (SELECT max(id) FROM attempts))",
        decision.person, kDecisionKinds.at(static_cast<std::size_t>(decision.kind)), decision.assignment,
        decision.item, decision.value, decision.comment, decision.author, decision.made, decision.replaces);
  });
}

void Store::rename(Named named, const Renames& renames,
                   const std::function<bool(const std::string&)>& isGone) {
  const std::string_view kind = named == Named::Problem ? "problem" : "assignment";
  const auto move = [&](const std::string& from, const std::string& to) {
    const auto update = [&](std::string_view table, std::string_view column) {
      database_->run(fmt::format("UPDATE OR REPLACE {0} SET {1} = ? WHERE {1} = ?", table, column), to, from);
    };
    for (const char* table : kTablesByItem) update(table, named == Named::Problem ? "item" : kind);
    if (named == Named::Problem) return update("attempts", kind);
    for (const char* table : kTablesByAssignment) update(table, kind);
  };
  transaction([&] {
    Renames followed;
    for (Query row(*database_, "SELECT name, was FROM renames WHERE kind = ?", kind); row.step();)
      followed.insert({row.text(), row.text()});
    for (const auto& [name, was] : followed) {
      if (renames.contains(was) && !renames.contains(name) && isGone(name))
        database_->run("DELETE FROM renames WHERE kind = ? AND name = ?", kind, name);
    }
    Renames fresh = renames;
    std::erase_if(fresh, [&](const auto& each) {
      return each.second.empty() ||
             Query(*database_, "SELECT 1 FROM renames WHERE kind = ? AND name = ? AND was = ?", kind,
                   each.first, each.second)
                 .step();
    });
    // By way of a name that no file can have, since one's old name may be another's new one.
    for (const auto& [name, was] : fresh) {
      move(was, "/" + name);
      database_->run("DELETE FROM renames WHERE kind = ? AND name = ?", kind, was);
    }
    for (const auto& [name, was] : fresh) {
      move("/" + name, name);
      database_->run("REPLACE INTO renames VALUES (?, ?, ?)", kind, name, was);
    }
  });
}

}  // namespace judge::store
