#include "serve/records.hpp"

#include <fcntl.h>
#include <sqlite3.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::serve {
namespace {

constexpr const char* kDatabaseFile = "judge.sqlite";

/// Entry N takes a database from version N to the next. A released entry never changes.
constexpr std::array kMigrations{R"(
  CREATE TABLE accounts (id INTEGER PRIMARY KEY, key, name, student_id, identity, other_ids, token);
  CREATE TABLE teacher (token);
  INSERT INTO teacher VALUES ('');
  CREATE TABLE attempts (id INTEGER PRIMARY KEY, account, assignment, problem, received, language, bytes,
                         graded_by, result, score, max_score, cause, mistake, explained);
  CREATE TABLE files (attempt, name, content);
  CREATE INDEX files_by_attempt ON files (attempt);
  CREATE TABLE verdicts (attempt INTEGER PRIMARY KEY, json);
  CREATE TABLE decisions (id INTEGER PRIMARY KEY, account, assignment, item, value, comment,
                          made DEFAULT CURRENT_TIMESTAMP);
)"};

struct Bytes {
  const std::string& content;
};

}  // namespace

/// One statement. Values only ever reach SQLite as parameters.
class Records::Query {
 public:
  template <class... Values>
  Query(Records& records, const char* sql, const Values&... values) : records_(records) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(records.database_.get(), sql, -1, &prepared, nullptr));
    statement_.reset(prepared);
    [[maybe_unused]] int place = 0;
    (check(bind(++place, values)), ...);
  }

  /// Runs it up to its next row. False if there is none.
  bool step() { return check(sqlite3_step(statement_.get())) == SQLITE_ROW; }

  std::int64_t number(int column) const { return sqlite3_column_int64(statement_.get(), column); }
  std::optional<double> real(int column) const {
    if (sqlite3_column_type(statement_.get(), column) == SQLITE_NULL) return std::nullopt;
    return sqlite3_column_double(statement_.get(), column);
  }
  std::string text(int column) const {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
    return bytes == nullptr ? "" : std::string(bytes, sqlite3_column_bytes(statement_.get(), column));
  }

 private:
  int check(int code) const {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return code;
    throw JudgeError("{}: {}", records_.file_, sqlite3_errmsg(records_.database_.get()));
  }
  int bind(int place, std::int64_t value) { return sqlite3_bind_int64(statement_.get(), place, value); }
  int bind(int place, const std::optional<double>& value) {
    return value ? sqlite3_bind_double(statement_.get(), place, *value) : SQLITE_OK;
  }
  int bind(int place, std::string_view value) {
    return sqlite3_bind_text(statement_.get(), place, value.data(), value.size(), SQLITE_TRANSIENT);
  }
  int bind(int place, Bytes value) {
    return sqlite3_bind_blob(statement_.get(), place, value.content.data(), value.content.size(),
                             SQLITE_TRANSIENT);
  }

  Records& records_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, sqlite3_finalize};
};

bool Records::areIn(const fs::path& folder) {
  std::error_code notAFolder;
  return fs::is_regular_file(fs::symlink_status(folder / kDatabaseFile, notAFolder));
}

Records::Records(const fs::path& folder) try
    : file_(folder / kDatabaseFile), database_(nullptr, sqlite3_close) {
  std::error_code reportedBelow;
  if (fs::create_directories(folder, reportedBelow)) fs::permissions(folder, fs::perms::owner_all);
  // It holds the tokens. SQLite gives its other files the mode of this one.
  if (!areIn(folder) && !UniqueFd(open(file_.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0600)))
    throw OperatorError("{}: {}", file_, lastError());
  sqlite3* opened = nullptr;
  sqlite3_open(file_.c_str(), &opened);
  database_.reset(opened);
  sqlite3_busy_timeout(opened, 5000);
  Query(*this, "PRAGMA journal_mode = WAL").step();
  Query(*this, "PRAGMA synchronous = FULL").step();
  const std::size_t version = [&] {
    Query stored(*this, "PRAGMA user_version");
    stored.step();
    return stored.number(0);
  }();
  if (version > kMigrations.size()) throw OperatorError("{}: is from a later release of the judge", file_);
  for (std::size_t next = version; next < kMigrations.size(); ++next) {
    inTransaction([&] {
      const std::string script = fmt::format("{} PRAGMA user_version = {}", kMigrations[next], next + 1);
      if (sqlite3_exec(opened, script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
        throw JudgeError("{}: {}", file_, sqlite3_errmsg(opened));
    });
  }
} catch (const JudgeError& error) {
  throw OperatorError("{}", error.what());
}

void Records::inTransaction(const std::function<void()>& changes) {
  const std::lock_guard lock(mutex_);
  Query(*this, "BEGIN IMMEDIATE").step();
  try {
    changes();
    Query(*this, "COMMIT").step();
  } catch (...) {
    sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

std::vector<Account> Records::accounts() {
  const std::lock_guard lock(mutex_);
  std::vector<Account> all;
  for (Query row(*this, "SELECT id, key, name, student_id, identity, other_ids, token FROM accounts");
       row.step();) {
    const Student student{.key = row.text(1),
                          .name = row.text(2),
                          .id = row.text(3),
                          .identity = row.text(4),
                          .otherIds = splitLines(row.text(5))};
    all.push_back({row.number(0), student, row.text(6)});
  }
  return all;
}

void Records::save(std::vector<Account>& accounts) {
  inTransaction([&] {
    for (auto& [id, student, token] : accounts) {
      Query(*this, "REPLACE INTO accounts VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?)", id, student.key,
            student.name, student.id, student.identity, joined(student.otherIds, "\n"), token)
          .step();
      id = sqlite3_last_insert_rowid(database_.get());
    }
  });
}

std::string Records::teacherToken() {
  const std::lock_guard lock(mutex_);
  Query row(*this, "SELECT token FROM teacher");
  return row.step() ? row.text(0) : "";
}

void Records::setTeacherToken(const std::string& token) {
  inTransaction([&] { Query(*this, "UPDATE teacher SET token = ?", token).step(); });
}

std::vector<Attempt> Records::attempts() {
  const std::lock_guard lock(mutex_);
  std::vector<Attempt> all;
  for (Query row(*this, "SELECT * FROM attempts ORDER BY id"); row.step();) {
    const auto name = std::ranges::find(kResultNames, row.text(8));
    const Result result =
        name == kResultNames.end() ? Result::JE : static_cast<Result>(name - kResultNames.begin());
    all.push_back({row.number(0), row.number(1), row.text(2), row.text(3), row.number(4), row.text(5),
                   row.number(6), row.text(7), result, row.real(9), row.real(10), row.text(11), row.text(12),
                   row.number(13) != 0});
  }
  return all;
}

std::int64_t Records::add(const Attempt& attempt, const SourceFiles& files) {
  std::int64_t id = 0;
  inTransaction([&] {
    Query(*this,
          "INSERT INTO attempts (account, assignment, problem, received, language, bytes) VALUES (?, ?, ?, "
          "?, ?, ?)",
          attempt.account, attempt.assignment, attempt.problem, attempt.received, attempt.language,
          attempt.bytes)
        .step();
    id = sqlite3_last_insert_rowid(database_.get());
    for (const SourceFile& file : files)
      Query(*this, "INSERT INTO files VALUES (?, ?, ?)", id, file.name, Bytes{file.text}).step();
  });
  return id;
}

SourceFiles Records::filesOf(std::int64_t attempt) {
  const std::lock_guard lock(mutex_);
  SourceFiles files;
  for (Query row(*this, "SELECT name, content FROM files WHERE attempt = ?", attempt); row.step();)
    files.push_back({row.text(0), row.text(1)});
  return files;
}

void Records::saveVerdict(const Attempt& attempt, const std::string& json) {
  inTransaction([&] {
    Query(*this,
          "UPDATE attempts SET graded_by = ?, result = ?, score = ?, max_score = ?, cause = ?, mistake = ?, "
          "explained = ? WHERE id = ?",
          attempt.gradedBy, nameOf(attempt.result), attempt.score, attempt.maxScore, attempt.cause,
          attempt.mistake, std::int64_t{attempt.isExplained}, attempt.id)
        .step();
    Query(*this, "REPLACE INTO verdicts VALUES (?, ?)", attempt.id, json).step();
  });
}

std::string Records::verdictOf(std::int64_t attempt) {
  const std::lock_guard lock(mutex_);
  Query row(*this, "SELECT json FROM verdicts WHERE attempt = ?", attempt);
  return row.step() ? row.text(0) : "";
}

std::vector<Decision> Records::decisions() {
  const std::lock_guard lock(mutex_);
  std::vector<Decision> all;
  Query row(*this,
            "SELECT account, assignment, item, value, comment FROM decisions WHERE value || comment != '' "
            "AND id IN (SELECT max(id) FROM decisions GROUP BY account, assignment, item)");
  while (row.step()) all.push_back({row.number(0), row.text(1), row.text(2), row.text(3), row.text(4)});
  return all;
}

void Records::add(const Decision& decision) {
  inTransaction([&] {
    Query(*this, "INSERT INTO decisions (account, assignment, item, value, comment) VALUES (?, ?, ?, ?, ?)",
          decision.account, decision.assignment, decision.item, decision.value, decision.comment)
        .step();
  });
}

}  // namespace judge::serve
