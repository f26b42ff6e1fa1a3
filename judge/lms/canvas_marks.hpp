#pragma once

#include "lms/canvas_class.hpp"
#include "lms/canvas_comments.hpp"

namespace judge::lms {

/// Reads and changes the marks of one assignment on Canvas, as Site states.
class CanvasMarks {
 public:
  /// Reads the whole class, a hundred to a request. That answers the first read() of each person.
  CanvasMarks(CanvasApi& api, const CanvasAssignment& assignment, const std::vector<SitePerson>& people);

  SiteMark read(const SitePerson& person);
  void change(const SitePerson& person, const MarkChange& change);

 private:
  using Users = std::vector<std::string>;

  struct Submission {
    std::optional<double> points;
    double deducted = 0;
    bool isExcused = false;
    bool isLate = false;     ///< By a time that a late policy would charge for.
    bool hasStatus = false;  ///< One that a person chose.
    std::string period;
    int attempt = 1;
    std::vector<CanvasComment> comments;

    /// The newest that has this part, or an empty one.
    CanvasComment commentWith(std::string CanvasComment::*part) const;
  };

  Submission submissionIn(const CanvasApi::Json& row);
  std::string pathOf(const std::string& user) const { return assignment_.path + "/submissions/" + user; }
  void readAgain(const std::string& user);
  std::string hashOfPage(const CanvasComment& comment);
  bool hasLatePolicy();

  void setPoints(const std::string& user, const Users& reached, const MarkChange& change);
  void replaceComment(const std::string& user, const Users& reached, const MarkChange& change);
  void deleteComments(const Users& reached, bool keepsTexts);

  CanvasApi& api_;
  const CanvasAssignment& assignment_;
  std::set<std::string> students_;
  std::set<std::string> justListed_;               ///< Those whom read() has not been asked for.
  std::map<std::string, Users> members_;           ///< By team, if a mark for one goes to all.
  std::map<std::string, Submission> submissions_;  ///< By user.
  std::map<std::string, std::string> pageHashes_;  ///< By the file's id.
  std::set<std::string> closedPeriods_;
  std::optional<bool> hasLatePolicy_;
  bool hasHtmlComments_ = false;
};

}  // namespace judge::lms
