#pragma once

#include "session/finished_marks.hpp"
#include "session/push_rule.hpp"
#include "session/site_course.hpp"

namespace judge::session {

struct PushOptions {
  fs::path data;
  bool overwrites = false;  ///< What people gave on the site.
  explain::ExplainOptions explain;
};

/// What a push does, or did, for one student.
struct PushLine {
  enum class State {
    Waiting,  ///< The mark is not for the student yet.
    Kept,     ///< A person gave other points.
    Same,
    ToSend,
    Arrived,
    Failed,  ///< A finished mark is not on the site.
  };

  std::string student;
  State state = State::Waiting;
  std::string text;                ///< The change, or the cause.
  std::vector<std::string> notes;  ///< On what a person gave, and what to look at.
};

/// Takes a data folder's marks to the course site, in two steps, so that the teacher can look in between.
class Push {
 public:
  /// Reads the site and changes nothing. An assignment that cannot take marks safely is an OperatorError.
  Push(Session& session, const SiteCourse& course, const PushOptions& options);

  /// In the order of the students' names.
  std::vector<PushLine> lines() const;
  /// Sends what is ToSend, unless the site has changed meanwhile, and reads it back.
  void send();

 private:
  struct Receiver {
    const lms::SitePerson* person = nullptr;
    std::string account;
    const FinishedMarks::Entry* entry = nullptr;
    PushLine line;
    lms::SiteMark held;
  };
  /// Those who get their mark together: one student, or a team that the site marks as one.
  using Unit = std::vector<Receiver>;

  std::map<std::string, std::string> teamsMarkedAsOne() const;
  Receiver receiverAt(std::size_t index) const;
  std::string reasonToWait(const Receiver& receiver) const;
  std::string disputeOnLateness(const Receiver& receiver) const;
  WantedMark wantedFor(const FinishedMarks::Entry& entry) const;
  PushStep stepFor(const Receiver& receiver, const WantedMark& wanted) const;
  /// Runs `step` for each unit whose state is ToSend. A failure of the site's fails that unit.
  void forEachOpenUnit(const std::string& stage, const std::function<void(Unit&)>& step);
  void plan(Unit& unit);
  void send(Unit& unit);

  Session& session_;
  const SiteCourse& course_;
  PushOptions options_;
  ClassRecord record_;
  std::map<std::string, std::pair<store::Participant, std::string>>
      pulled_;  ///< By account, with their keys.
  store::SentLog log_;
  std::optional<FinishedMarks> marks_;
  std::vector<Unit> units_;
};

}  // namespace judge::session
