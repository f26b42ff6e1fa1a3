#include "store/marking_store.hpp"

#include <array>

namespace judge::store {
namespace {

constexpr std::array<std::string_view, 3> kReleaseStates{"held", "carried", "released"};
const std::string kStaffNamed = "(SELECT id FROM staff WHERE name = ?)";

}  // namespace

template <class Value>
std::vector<Remark> MarkingStore::remarksWhere(const std::string& condition, const Value& value) const {
  const std::string sql =
      "SELECT remarks.id, remarks.assignment, item, attempt, problem, file, first_line, last_line, entry, "
      "points, "
      "comment, mistake, share, last_attempt, name, made, remark_owners.person FROM remarks "
      "JOIN remark_owners ON remark = remarks.id JOIN staff ON staff.id = author "
      "LEFT JOIN attempts ON attempts.id = attempt WHERE removed IS NULL AND " +
      condition + " ORDER BY remarks.id";
  std::vector<Remark> all;
  for (Database::Query row(database_, sql, value); row.step();) {
    Remark remark{row.number(),
                  {},
                  row.text(),
                  row.text(),
                  row.number(),
                  row.text(),
                  row.text(),
                  static_cast<int>(row.number()),
                  static_cast<int>(row.number()),
                  row.text(),
                  row.real(),
                  row.text(),
                  row.text(),
                  row.real(),
                  row.number(),
                  row.text(),
                  row.number()};
    if (all.empty() || all.back().id != remark.id) all.push_back(std::move(remark));
    all.back().owners.push_back(row.number());
  }
  return all;
}

std::vector<Remark> MarkingStore::remarksAt(const std::string& assignment) const {
  return remarksWhere("remarks.assignment = ?", assignment);
}

std::vector<Remark> MarkingStore::remarksOf(std::int64_t owner) const {
  return remarksWhere("remarks.id IN (SELECT remark FROM remark_owners WHERE person = ?)", owner);
}

void MarkingStore::add(Remark& remark) {
  database_.transaction([&] {
    remark.id = database_.run(
        "INSERT INTO remarks VALUES (NULL, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, (SELECT max(id) FROM "
        "attempts), " +
            kStaffNamed + ", ?, NULL, NULL)",
        remark.assignment, remark.item, remark.attempt, remark.file, std::int64_t{remark.firstLine},
        std::int64_t{remark.lastLine}, remark.entry, remark.points, remark.comment, remark.group,
        remark.share, remark.author, remark.made);
    for (const std::int64_t owner : remark.owners)
      database_.run("INSERT INTO remark_owners VALUES (?, ?)", remark.id, owner);
  });
}

void MarkingStore::remove(std::int64_t remark, const std::string& author, std::int64_t time) {
  database_.run(
      "UPDATE remarks SET removed_by = " + kStaffNamed + ", removed = ? WHERE id = ? AND removed IS NULL",
      author, time, remark);
}

std::multimap<std::string, std::string> MarkingStore::markedItems() const {
  std::multimap<std::string, std::string> items;
  for (Database::Query row(database_, "SELECT DISTINCT assignment, item FROM remarks WHERE removed IS NULL");
       row.step();)
    items.insert({row.text(), row.text()});
  return items;
}

std::vector<RubricEdit> MarkingStore::rubricEditsAt(const std::string& assignment) const {
  std::vector<RubricEdit> all;
  for (Database::Query row(
           database_,
           "SELECT item, rubric_edits.name, points, text, removed, staff.name, made, file_points, file_text "
           "FROM rubric_edits JOIN staff ON staff.id = author WHERE assignment = ? ORDER BY rubric_edits.id",
           assignment);
       row.step();) {
    RubricEdit& edit = all.emplace_back(RubricEdit{assignment,
                                                   row.text(),
                                                   {row.text(), row.real().value_or(0), row.text()},
                                                   {},
                                                   row.number() != 0,
                                                   row.text(),
                                                   row.number()});
    if (const std::optional<double> points = row.real())
      edit.inFile = RubricEntry{edit.entry.name, *points, row.text()};
  }
  return all;
}

void MarkingStore::add(const RubricEdit& edit) {
  database_.run("INSERT INTO rubric_edits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, " + kStaffNamed + ", ?)",
                edit.assignment, edit.item, edit.entry.name, std::optional(edit.entry.points),
                edit.entry.text, edit.inFile ? std::optional(edit.inFile->points) : std::nullopt,
                edit.inFile.value_or(RubricEntry()).text, std::int64_t{edit.isRemoved}, edit.author,
                edit.made);
}

Release MarkingStore::releaseOf(const std::string& assignment) const {
  Database::Query row(database_,
                      "SELECT state, last_decision, name, made FROM releases JOIN staff ON staff.id = author "
                      "WHERE assignment = ? ORDER BY releases.id DESC",
                      assignment);
  if (!row.step()) return {};
  return {valueNamed<Release::State>(row.text(), kReleaseStates), row.number(), row.text(), row.number()};
}

void MarkingStore::add(const std::string& assignment, const Release& release) {
  database_.run("INSERT INTO releases VALUES (NULL, ?, ?, ?, " + kStaffNamed + ", ?)", assignment,
                kReleaseStates.at(static_cast<std::size_t>(release.state)), release.lastDecision,
                release.author, release.made);
}

std::vector<ReviewRequest> MarkingStore::requestsAt(const std::string& assignment) const {
  std::vector<ReviewRequest> all;
  for (Database::Query row(
           database_,
           "SELECT review_requests.id, person, item, text, made, answer, name, answered FROM review_requests "
           "LEFT JOIN staff ON staff.id = answered_by WHERE assignment = ? ORDER BY review_requests.id",
           assignment);
       row.step();)
    all.push_back({row.number(), row.number(), assignment, row.text(), row.text(), row.number(), row.text(),
                   row.text(), row.number()});
  return all;
}

void MarkingStore::save(ReviewRequest& request) {
  request.id = database_.run(
      "REPLACE INTO review_requests VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, " + kStaffNamed + ", ?)",
      request.id, request.person, request.assignment, request.item, request.text, request.made,
      request.answer, request.answeredBy, request.answered);
}

std::map<std::int64_t, std::int64_t> MarkingStore::allotmentsAt(const std::string& assignment,
                                                                const std::string& item) const {
  std::map<std::int64_t, std::int64_t> markers;
  for (Database::Query row(database_,
                           "SELECT person, marker FROM allotments WHERE assignment = ? AND item = ?",
                           assignment, item);
       row.step();)
    markers.insert({row.number(), row.number()});
  return markers;
}

void MarkingStore::setAllotments(const std::string& assignment, const std::string& item,
                                 const std::map<std::int64_t, std::int64_t>& markers) {
  database_.transaction([&] {
    database_.run("DELETE FROM allotments WHERE assignment = ? AND item = ?", assignment, item);
    for (const auto& [person, marker] : markers)
      database_.run("INSERT INTO allotments VALUES (?, ?, ?, ?)", assignment, item, person, marker);
  });
}

std::string MarkingStore::setting(const std::string& assignment, const std::string& name) const {
  Database::Query row(database_, "SELECT value FROM settings WHERE assignment = ? AND name = ?", assignment,
                      name);
  return row.step() ? row.text() : "";
}

void MarkingStore::setSetting(const std::string& assignment, const std::string& name,
                              const std::string& value) {
  database_.run("REPLACE INTO settings VALUES (?, ?, ?)", assignment, name, value);
}

std::vector<std::string> MarkingStore::assignmentsWith(const std::string& name,
                                                       const std::string& value) const {
  std::vector<std::string> all;
  for (Database::Query row(database_, "SELECT assignment FROM settings WHERE name = ? AND value = ?", name,
                           value);
       row.step();)
    all.push_back(row.text());
  return all;
}

}  // namespace judge::store
