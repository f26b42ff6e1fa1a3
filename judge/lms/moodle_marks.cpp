#include "lms/moodle_marks.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/pattern.hpp"

namespace judge::lms {
namespace {

/// Moodle has -1 or nothing for no mark.
std::optional<double> moodlePointsIn(const nlohmann::json& grade) {
  const std::optional<double> points = parseNumber(fieldOr(grade, "grade", std::string()));
  return points && *points >= 0 ? points : std::nullopt;
}

/// What an editor leaves when nothing is typed in it.
bool isBlankMoodleComment(const std::string& html) {
  static const Pattern blank(R"(\A(?:\s|&nbsp;|</?(?:p|br)\b[^>]*>)*+\z)");
  return html.empty() || blank.find(html).has_value();
}

}  // namespace

std::string moodleCommentOf(const std::string& text) {
  // Moodle's editor would add the paragraph.
  return text.empty() ? "" : "<p>" + replaced(escapedHtml(text), "\n", "<br>") + "</p>";
}

SiteMark MoodleMarks::read(const SitePerson& person) {
  held_ = {};
  readAttempt(person, service_.call("mod_assign_get_submission_status",
                                    {{"assignid", assignment_.id}, {"userid", person.user}}));
  const auto page = std::ranges::find(held_.files, kPageName, &SiteFile::name);
  if (page != held_.files.end()) {
    const fs::path copy = folder_.path() / kPageName;
    service_.fetch(*page, copy);
    held_.mark.page = sha256OfFile(copy);
  }
  // Our comment stays ours when a teacher saves the page around it, and Moodle tidies it.
  if (!isBlankMoodleComment(held_.comment)) held_.mark.comment = replaced(held_.comment, "<br />", "<br>");
  held_.user = person.user;
  return held_.mark;
}

void MoodleMarks::readAttempt(const SitePerson& person, const Json& status) {
  if (!status.contains("lastattempt")) {
    held_.mark.lock = "Moodle no longer counts them as a student";
    return;
  }
  const Json& last = status.at("lastattempt");
  const Json work = fieldOr(last, assignment_.hasTeams ? "teamsubmission" : "submission", Json::object());
  held_.attempt = fieldOr<std::int64_t>(work, "attemptnumber", 0);
  if (assignment_.hasWorkflow) held_.state = last.at("gradingstatus");
  held_.mark.hidesFeedback = assignment_.hasWorkflow && held_.state != "released";
  const Json feedback = fieldOr(status, "feedback", Json::object());
  if (feedback.contains("grade") && !held_.mark.hidesFeedback) {
    takeFeedback(feedback.at("grade"), feedback.at("plugins"));
  } else {
    readPoints(last);
  }
  const bool isHandedIn = fieldOr(work, "status", std::string()) == "submitted";
  if (!isHandedIn && !held_.mark.points) readEarlierAttempt(status);
  readGradebook(person, isHandedIn && person.due && work.at("timemodified") > *person.due);
}

void MoodleMarks::takeFeedback(const Json& grade, const Json& plugins) {
  held_.mark.points = moodlePointsIn(grade);
  held_.comment = moodleTextIn(plugins, "comments");
  held_.files = moodleFilesIn(plugins, "feedback_files");
}

/// The status leaves out points that the student cannot see yet. Only the list of all marks has them.
void MoodleMarks::readPoints(const Json& last) {
  const Json own = fieldOr(last, "submission", Json::object());
  // That list leaves out a team's member who has no row of their own for the attempt.
  const bool isListed =
      !assignment_.hasTeams || fieldOr<std::int64_t>(own, "attemptnumber", -1) == held_.attempt;
  const bool isMarked = last.at("graded").get<bool>();
  if (!isListed && (isMarked || held_.mark.hidesFeedback)) {
    held_.mark.lock = "Moodle does not show this member's mark before the student sees it";
    return;
  }
  if (!isMarked) return;
  constexpr std::int64_t kClockSlackSeconds = 10;
  const Json since{{"since", std::max<std::int64_t>(gradesAsOf_ - kClockSlackSeconds, 0)}};
  for (const Json& grade : assignment_.rows(service_, "mod_assign_get_grades", "grades", since)) {
    grades_[grade.at("userid").dump()] = grade;
    gradesAsOf_ = std::max<std::int64_t>(gradesAsOf_, grade.at("timemodified"));
  }
  const auto grade = grades_.find(own.at("userid").dump());
  if (grade != grades_.end() && grade->second.at("attemptnumber") == held_.attempt)
    held_.mark.points = moodlePointsIn(grade->second);
  if (!held_.mark.points) throw SiteError("Moodle says that there is a mark, but does not list it");
}

/// While a new attempt is open, the gradebook keeps the last one's mark, and takes no change to it. A mark
/// for the open attempt would replace it, and could use that attempt up.
void MoodleMarks::readEarlierAttempt(const Json& status) {
  for (const Json& attempt : fieldOr(status, "previousattempts", Json::array())) {
    if (!attempt.contains("grade") || !moodlePointsIn(attempt.at("grade"))) continue;
    takeFeedback(attempt.at("grade"), attempt.at("feedbackplugins"));
    held_.mark.lock = "a new attempt is open, and has not been handed in";
    return;  // The latest comes first.
  }
}

/// Moodle drops the points of a locked or overridden mark, but would save the comment that explains them.
void MoodleMarks::readGradebook(const SitePerson& person, bool isLate) {
  Json item;
  try {
    item = assignment_.gradeItemIn(service_.call(
        "gradereport_user_get_grade_items", {{"courseid", assignment_.course}, {"userid", person.user}}));
  } catch (const MoodleError& error) {
    // The report may be closed to a role, or fail on another item. Reading back still shows dropped points.
    if (isOneOf(error.code, {"nopermissions", "nopermissiontoviewgrades", "invalidresponse"})) return;
    throw;
  }
  SiteMark& mark = held_.mark;
  const double counted = fieldOr(item, "graderaw", -1.0);
  if (fieldOr(item, "gradeisoverridden", false)) {
    mark.lock = "the mark is overridden in the gradebook";
    mark.points = counted < 0 ? std::nullopt : std::optional(counted);
  } else if (fieldOr(item, "gradeislocked", false) || fieldOr(item, "locked", false)) {
    mark.lock = "the mark is locked in the gradebook";
  } else if (isLate && mark.points && counted >= 0) {
    mark.deducted = std::max(*mark.points - counted, 0.0);  // Moodle 5 has late penalties.
  }
}

void MoodleMarks::change(const SitePerson& person, const MarkChange& change) {
  if (held_.user != person.user || !held_.mark.lock.empty())
    throw JudgeError("a mark was changed before it was read");
  if (held_.mark.hidesFeedback) {
    if (change.points) saveUnreleased(*change.points);
    return;
  }
  Json feedback = Json::object();
  // Moodle needs the comment even if it stays. Given the same text, it leaves its format and images alone.
  if (assignment_.described.takesComments) {
    feedback["assignfeedbackcomments_editor"] = {
        {"text", change.comment ? moodleCommentOf(*change.comment) : held_.comment}, {"format", 1}};
  }
  if (assignment_.described.takesPages && change.page)
    feedback["files_filemanager"] = draftWith(*change.page);
  service_.call("mod_assign_save_grade",
                {{"assignmentid", assignment_.id},
                 {"userid", person.user},
                 {"grade", fmt::format("{:.5f}", change.points.value_or(held_.mark.points.value_or(-1)))},
                 {"attemptnumber", held_.attempt},
                 {"addattempt", 0},
                 {"workflowstate", held_.state},
                 {"applytoall", 0},
                 {"plugindata", feedback}});
}

/// We cannot read the comment to send it back. The grading form fills in by itself what it is not given.
void MoodleMarks::saveUnreleased(double points) {
  const Fields form{{"grade", fmt::format("{:.5f}", points)},
                    {"attemptnumber", std::to_string(held_.attempt)},
                    {"workflowstate", held_.state == "notmarked" ? "readyforreview" : held_.state},
                    {"applytoall", "0"},
                    {"addattempt", "0"},
                    {"sendstudentnotifications", "0"}};
  const Json warnings =
      service_.call("mod_assign_submit_grading_form", {{"assignmentid", assignment_.id},
                                                       {"userid", held_.user},
                                                       {"jsonformdata", Json(encodedFields(form)).dump()}});
  if (!warnings.empty())
    throw SiteError("Moodle says: {}", service_.quoted(warnings.at(0).at("message").get<std::string>()));
}

/// A draft area replaces all feedback files, so it gets copies of the others.
std::int64_t MoodleMarks::draftWith(const std::string& page) {
  std::int64_t draft = service_.upload(kPageName, page, 0);
  for (const SiteFile& file : held_.files) {
    if (file.name == kPageName) continue;
    if (file.bytes > largestKeptFile())
      throw SiteError("the feedback file {} is too large to keep beside a new page",
                      service_.quoted(file.name));
    draft = service_.upload(file.name, service_.fetch(file), draft);
  }
  return draft;
}

/// Moodle leaves out a file over the course's limit, and says nothing. Our own limit is for memory.
std::int64_t MoodleMarks::largestKeptFile() {
  constexpr std::int64_t kLargestCopy = 20 * kMiB;
  if (!largestKeptFile_) {
    const Json reply =
        service_.call("core_course_get_courses_by_field", {{"field", "id"}, {"value", assignment_.course}});
    const auto limit = fieldOr<std::int64_t>(reply.at("courses").at(0), "maxbytes", 0);
    largestKeptFile_ = limit > 0 ? std::min(limit, kLargestCopy) : kLargestCopy;
  }
  return *largestKeptFile_;
}

}  // namespace judge::lms
