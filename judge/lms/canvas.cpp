#include "lms/canvas.hpp"

#include "lms/canvas_marks.hpp"

namespace judge::lms {
namespace {

std::string canvasRefusalOf(const CanvasApi::Json& assignment) {
  const auto has = [&](const char* key) { return CanvasApi::flagIn(assignment, key); };
  if (!has("published")) return "it is not published, and Canvas takes no marks until it is";
  if (has("moderated_grading"))
    return "it has moderated grading, where only the moderator's choice counts; give the marks in "
           "SpeedGrader";
  if (!isOneOf(CanvasApi::textIn(assignment, "grading_type"),
               {"points", "percent", "letter_grade", "gpa_scale"}))
    return "it is not marked in points; set 'Display Grade as' to points, a percentage or a letter";
  if (CanvasApi::numberIn(assignment, "points_possible").value_or(0) <= 0)
    return "it is worth no points on Canvas; give it some";
  if (has("use_rubric_for_grading")) {
    return "its rubric decides the mark, and would replace ours; turn off 'Use this rubric for assignment "
           "grading'";
  }
  if (has("anonymize_students") && !has("post_manually"))
    return "Canvas would post the marks at once, which ends anonymous grading; set it to post grades "
           "manually";
  return "";
}

class CanvasSite : public Site {
 public:
  CanvasSite(const SiteAddress& address, HttpClient& client)
      : api_(address.root, client), address_(address.text()) {
    assignment_.coursePath = "/courses/" + address.course;
    assignment_.path = assignment_.coursePath + "/assignments/" + address.assignment;
  }

  SiteAssignment describe() override {
    // Otherwise a teacher is told the latest deadline that anybody has.
    const HttpReply reply =
        api_.send(api_.request("GET", assignment_.path, {{"override_assignment_dates", "false"}}));
    if (reply.status == 404) throw OperatorError("{}: there is no such assignment", address_);
    api_.requireAccess(reply);
    SiteAssignment described;
    api_.read(reply, [&](const CanvasApi::Json& assignment) { described = take(assignment); });
    return described;
  }

  SiteClass readClass(const std::function<void(std::size_t, std::size_t)>& progress) override {
    SiteClass found = readCanvasClass(api_, assignment_, progress);
    people_ = found.people;
    return found;
  }

  void download(const SiteFile& file, const fs::path& to) override { api_.download(file, to); }

  SiteMark readMark(const SitePerson& person) override { return marks().read(person); }
  void changeMark(const SitePerson& person, const MarkChange& change) override {
    marks().change(person, change);
  }
  std::string commentAsHeld(const std::string& comment) const override {
    return canvasCommentAsHeld(comment);
  }

 private:
  SiteAssignment take(const CanvasApi::Json& assignment) {
    const auto has = [&](const char* key) { return CanvasApi::flagIn(assignment, key); };
    assignment_.groupSet = CanvasApi::idIn(assignment, "group_category_id");
    assignment_.marksGroupsAsOne = !assignment_.groupSet.empty() && !has("grade_group_students_individually");
    // The first ends when all marks are posted.
    assignment_.isBlind =
        has(assignment.contains("anonymize_students") ? "anonymize_students" : "anonymous_grading");
    assignment_.hasClosedPeriod = has("in_closed_grading_period");
    SiteAssignment described{.title = api_.quoted(assignment.at("name").get<std::string>()),
                             .maxPoints = CanvasApi::numberIn(assignment, "points_possible").value_or(0),
                             .due = CanvasApi::timeIn(assignment, "due_at"),
                             .isBlind = assignment_.isBlind,
                             .marksTeamsAsOne = assignment_.marksGroupsAsOne,
                             .refusal = canvasRefusalOf(assignment)};
    if (has("post_manually"))
      described.notes.emplace_back(
          "Students see new marks and comments once you post them in Canvas's gradebook.");
    return described;
  }

  CanvasMarks& marks() {
    try {
      return marks_ ? *marks_ : marks_.emplace(api_, assignment_, people_);
    } catch (const SiteError& fault) {
      throw SiteDown("{}", fault.what());
    }
  }

  CanvasApi api_;
  std::string address_;
  CanvasAssignment assignment_;
  std::vector<SitePerson> people_;
  std::optional<CanvasMarks> marks_;  ///< A pull needs none.
};

}  // namespace

std::unique_ptr<Site> openCanvas(const SiteAddress& address, HttpClient& client) {
  return std::make_unique<CanvasSite>(address, client);
}

std::string canvasUserOf(const std::string& root, HttpClient& client) {
  CanvasApi api(root, client);
  std::string name;
  try {
    api.read(api.send(api.request("GET", "/users/self")),
             [&](const CanvasApi::Json& user) { name = user.at("name"); });
  } catch (const SiteError& fault) {
    throw OperatorError("{} does not say whose token this is: {}", root, fault.what());
  }
  return api.quoted(name);
}

}  // namespace judge::lms
