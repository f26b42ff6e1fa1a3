#pragma once

#include <functional>
#include <mutex>

#include "base/files.hpp"
#include "model/student.hpp"
#include "model/verdict.hpp"

struct sqlite3;

namespace judge::serve {

struct Account {
  std::int64_t id = 0;
  Student student;
  std::string token;  ///< Empty for a student who has left the roster.
};

/// One hand-in, and the little of its verdict that a mark needs.
struct Attempt {
  std::int64_t id = 0;
  std::int64_t account = 0;
  std::string assignment;
  std::string problem;
  std::int64_t received = 0;  ///< In seconds since 1970, UTC.
  std::string language;       ///< Of its explanation.
  std::int64_t bytes = 0;

  std::string gradedBy;  ///< A digest of the problem and the settings; empty until it has a verdict.
  Result result = Result::JE;
  std::optional<double> score;
  std::optional<double> maxScore;
  std::string cause;    ///< What attempts with the same mistake share, or empty.
  std::string mistake;  ///< The same in words.
  bool isExplained = false;

  /// Its files are no one program, or do not open. The student is told, and can hand in again.
  bool isUnreadable() const { return result == Result::JE && !mistake.empty(); }
};

/// What the teacher decided for one student.
struct Decision {
  std::int64_t account = 0;
  std::string assignment;
  std::string item;   ///< Empty for an extension.
  std::string value;  ///< The points, or the new deadline.
  std::string comment;
};

/// The database in a data folder. A change is on the disk when its call returns, or else the call throws
/// JudgeError and nothing has changed. Thread-safe.
class Records {
 public:
  static bool areIn(const fs::path& folder);

  /// Makes the folder and the database if need be. One from a later release is an OperatorError.
  explicit Records(const fs::path& folder);

  std::vector<Account> accounts();
  /// Gives an id to each that has none.
  void save(std::vector<Account>& accounts);
  std::string teacherToken();
  void setTeacherToken(const std::string& token);

  /// Oldest first.
  std::vector<Attempt> attempts();
  /// Returns its id.
  std::int64_t add(const Attempt& attempt, const SourceFiles& files);
  SourceFiles filesOf(std::int64_t attempt);
  void saveVerdict(const Attempt& attempt, const std::string& json);
  /// Empty if it has none yet.
  std::string verdictOf(std::int64_t attempt);

  /// Those in force: the latest for each student and item, unless it is empty. Earlier ones are kept.
  std::vector<Decision> decisions();
  void add(const Decision& decision);

 private:
  class Query;
  void inTransaction(const std::function<void()>& changes);

  std::string file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
  std::mutex mutex_;
};

}  // namespace judge::serve
