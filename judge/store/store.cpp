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

template <class Enum, class Names>
Enum valueNamed(const std::string& name, const Names& names) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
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
  });
}

std::vector<Person> Store::people() const {
  std::vector<Person> all;
  for (Query row(*database_, "SELECT * FROM people ORDER BY key"); row.step();) {
    Person& person = all.emplace_back(
        Person{row.number(),
               {.key = row.text(), .name = row.text(), .id = row.text(), .otherIds = splitLines(row.text())},
               row.text(),
               row.text(),
               row.number() != 0,
               row.text()});
    person.student.identity = fmt::format("person/{}", person.id);
  }
  return all;
}

void Store::save(Person& person) {
  const Student& student = person.student;
  person.id = database_->run("REPLACE INTO people VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?)", person.id,
                             student.key, student.name, student.id, joined(student.otherIds, "\n"),
                             person.team, person.was, std::int64_t{person.isEnrolled}, person.token);
}

std::string Store::teacherToken() const {
  Query row(*database_, "SELECT token FROM staff WHERE name = 'teacher'");
  return row.step() ? row.text() : "";
}

void Store::setTeacherToken(const std::string& token) {
  database_->run("UPDATE staff SET token = ? WHERE name = 'teacher'", token);
}

template <class... Values>
std::vector<Attempt> Store::attemptsWhere(const std::string& condition, const Values&... values) const {
  const std::string sql =
      "SELECT id, attempts.person, team, assignment, problem, site_time, site_late, received, "
      "bytes, "
      "shown_path, path, verdict, score, max_score, is_program, graded_by, cause, mistake, explained, "
      "owners.person FROM attempts LEFT JOIN results ON results.attempt = id JOIN owners ON owners.attempt = "
      "id "
      "WHERE " +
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
                                   row.number() != 0};
    if (verdict.empty()) attempt.result.reset();
    if (all.empty() || all.back().id != attempt.id) all.push_back(std::move(attempt));
    all.back().owners.push_back(row.number());
  }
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
    attempt.id =
        database_->run("INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                       attempt.person, attempt.team, attempt.assignment, attempt.problem, attempt.time.time,
                       std::int64_t{attempt.time.isLate}, attempt.time.received, attempt.bytes,
                       attempt.shownPath, attempt.path.native(), files.refusal, files.doubt);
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

void Store::saveResult(std::int64_t attempt, const AttemptResult& result, const std::string& verdictJson) {
  transaction([&] {
    database_->run("REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", attempt, nameOf(result.verdict),
                   result.score, result.maxScore, std::int64_t{result.isProgram}, result.gradedBy,
                   result.cause, result.mistake, std::int64_t{result.isExplained});
    database_->run("REPLACE INTO verdicts VALUES (?, ?)", attempt, verdictJson);
  });
}

std::string Store::verdictJsonOf(std::int64_t attempt) const {
  Query row(*database_, "SELECT json FROM verdicts WHERE attempt = ?", attempt);
  return row.step() ? row.text() : "";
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
  const std::string_view decisionsColumn = named == Named::Problem ? "item" : kind;
  const auto move = [&](const std::string& from, const std::string& to) {
    database_->run(fmt::format("UPDATE attempts SET {0} = ? WHERE {0} = ?", kind), to, from);
    database_->run(fmt::format("UPDATE decisions SET {0} = ? WHERE {0} = ?", decisionsColumn), to, from);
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
