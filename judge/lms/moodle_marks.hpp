#pragma once

#include "base/temp_folder.hpp"
#include "lms/moodle_assignment.hpp"

namespace judge::lms {

/// Reads and writes marks. Moodle saves the points, the comment, all feedback files and the workflow's state
/// as one, so a change sends back what it has just read of the rest.
class MoodleMarks {
 public:
  MoodleMarks(MoodleService& service, const MoodleAssignment& assignment)
      : service_(service), assignment_(assignment) {}

  SiteMark read(const SitePerson& person);
  void change(const SitePerson& person, const MarkChange& change);

 private:
  using Json = nlohmann::json;

  struct Held {
    std::string user;
    std::int64_t attempt = 0;
    std::string state;  ///< In the marking workflow.
    std::string comment;
    std::vector<SiteFile> files;
    SiteMark mark;
  };

  void readAttempt(const SitePerson& person, const Json& status);
  void readEarlierAttempt(const Json& status);
  void readPoints(const Json& last);
  void readGradebook(const SitePerson& person, bool isLate);
  void takeFeedback(const Json& grade, const Json& plugins);
  void saveUnreleased(double points);
  std::int64_t draftWith(const std::string& page);
  std::int64_t largestKeptFile();

  MoodleService& service_;
  const MoodleAssignment& assignment_;
  Held held_;                           ///< For whoever was read last.
  std::map<std::string, Json> grades_;  ///< By user.
  std::int64_t gradesAsOf_ = 0;         ///< By the site's clock.
  std::optional<std::int64_t> largestKeptFile_;
  TempFolder folder_;
};

/// Plain text as the HTML of a comment.
std::string moodleCommentOf(const std::string& text);

}  // namespace judge::lms
