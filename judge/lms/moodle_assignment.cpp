#include "lms/moodle_assignment.hpp"

#include <algorithm>

namespace judge::lms {
namespace {

nlohmann::json moodleModuleAt(MoodleService& service, const SiteAddress& address) {
  try {
    nlohmann::json module =
        service.call("core_course_get_course_module", {{"cmid", address.assignment}}).at("cm");
    if (module.at("modname") != "assign") throw OperatorError("{}: is not an assignment", address.text());
    return module;
  } catch (const MoodleError& error) {
    if (!isOneOf(error.code,
                 {"invalidrecord", "invalidrecordunknown", "invalidcoursemodule", "requireloginerror"}))
      throw;
    throw OperatorError("{}: there is no such assignment in a course of yours. {}", address.text(),
                        error.what());
  }
}

nlohmann::json moodleSettingsOf(MoodleService& service, const MoodleAssignment& assignment) {
  // A manager may mark without being enrolled.
  const nlohmann::json reply = service.call(
      "mod_assign_get_assignments", {{"courseids", {assignment.course}}, {"includenotenrolledcourses", 1}});
  for (const nlohmann::json& course : reply.at("courses")) {
    for (const nlohmann::json& settings : course.at("assignments")) {
      if (settings.at("id") == assignment.id) return settings;
    }
  }
  throw OperatorError("{}: this token's owner may not see the assignment", assignment.address);
}

/// The settings have the deadline of whoever asks, and a teacher may be in a group that has its own. The
/// course's calendar has the class's.
std::int64_t moodleClassDeadline(MoodleService& service, const MoodleAssignment& assignment,
                                 std::int64_t own) {
  constexpr std::int64_t kYear2100 = 4102444800;
  try {
    const nlohmann::json calendar = service.call(
        "core_calendar_get_calendar_events",
        {{"events", {{"courseids", {assignment.course}}}},
         {"options", {{"userevents", 0}, {"siteevents", 0}, {"ignorehidden", 0}, {"timeend", kYear2100}}}});
    for (const nlohmann::json& event : calendar.at("events")) {
      if (fieldOr(event, "modulename", std::string()) == "assign" && event.at("instance") == assignment.id &&
          event.at("eventtype") == "due" && fieldOr<std::int64_t>(event, "groupid", 0) == 0)
        return event.at("timestart");
    }
  } catch (const MoodleError&) {
    return own;
  }
  return own;
}

bool takesMoodleFeedback(const nlohmann::json& settings, const char* plugin) {
  return std::ranges::any_of(settings.at("configs"), [&](const nlohmann::json& each) {
    return each.at("subtype") == "assignfeedback" && each.at("plugin") == plugin &&
           each.at("name") == "enabled" && each.at("value") == "1";
  });
}

std::string moodleRefusalOf(const nlohmann::json& module, double maxPoints) {
  if (maxPoints <= 0) {
    return fmt::format("it {}; under 'Grade' in its settings, choose the type 'Point'",
                       maxPoints < 0 ? "is marked on a scale" : "has no grade");
  }
  for (const nlohmann::json& area : fieldOr(module, "advancedgrading", nlohmann::json::array())) {
    const std::string method = fieldOr(area, "method", std::string());
    if (method.empty()) continue;
    return fmt::format(
        "it is marked with a {}, and Moodle would erase a plain mark; set its grading method to 'Simple "
        "direct "
        "grading'",
        method == "rubric"  ? "rubric"
        : method == "guide" ? "marking guide"
                            : "grading form");
  }
  return "";
}

std::vector<std::string> moodleNotesOn(const SiteAssignment& described, const nlohmann::json& settings) {
  std::vector<std::string> notes;
  if (!described.takesComments)
    notes.emplace_back("No comments are sent: 'Feedback comments' is off in the assignment's settings.");
  if (!described.takesPages)
    notes.emplace_back("No feedback pages are sent: 'Feedback files' is off in the assignment's settings.");
  if (described.isBlind)
    notes.emplace_back(
        "Marks reach the gradebook once you choose 'Reveal student identities' in Moodle. That does not hold "
        "back comments and feedback pages.");
  if (settings.at("markingworkflow") != 0) {
    notes.emplace_back(
        "Students see a mark once you release it in Moodle's marking workflow. Its comment and feedback page "
        "go "
        "with the first push after that.");
  }
  if (settings.at("attemptreopenmethod") != "none" && settings.at("attemptreopenmethod") != "manual" &&
      settings.at("maxattempts") != 1)
    notes.emplace_back("Moodle may open a new attempt for a student who gets a mark, as its settings say.");
  return notes;
}

}  // namespace

MoodleAssignment::MoodleAssignment(MoodleService& service, const SiteAddress& place) : address(place.text()) {
  const nlohmann::json module = moodleModuleAt(service, place);
  id = module.at("instance");
  course = module.at("course");
  hasSeparateGroups = module.at("groupmode") == 1;
  const nlohmann::json settings = moodleSettingsOf(service, *this);
  const auto isOn = [&](const char* key) { return fieldOr<std::int64_t>(settings, key, 0) != 0; };
  hasTeams = isOn("teamsubmission");
  hasDefaultTeam = hasTeams && !isOn("preventsubmissionnotingroup");
  hasWorkflow = isOn("markingworkflow");
  described = {.title = service.quoted(moodleNameIn(settings.at("name"))),
               .maxPoints = settings.at("grade"),
               .isBlind = isOn("blindmarking") && !isOn("revealidentities"),
               .takesComments = takesMoodleFeedback(settings, "comments"),
               .takesPages = takesMoodleFeedback(settings, "file"),
               .takesExtraPoints = false};
  if (const std::int64_t due = moodleClassDeadline(service, *this, settings.at("duedate")); due != 0)
    described.due = due;
  described.refusal = moodleRefusalOf(module, described.maxPoints);
  described.notes = moodleNotesOn(described, settings);
}

nlohmann::json MoodleAssignment::rows(MoodleService& service, const std::string& function, const char* key,
                                      nlohmann::json arguments) const {
  arguments["assignmentids"] = {id};
  nlohmann::json reply = service.call(function, arguments);
  // A refusal is only a warning here, beside an empty list.
  for (const nlohmann::json& warning : reply.at("warnings")) {
    if (warning.at("warningcode") == "1")
      throw OperatorError("{}: this token's owner may not mark the assignment", address);
  }
  nlohmann::json& assignments = reply.at("assignments");
  return assignments.empty() ? nlohmann::json::array() : std::move(assignments.at(0).at(key));
}

nlohmann::json MoodleAssignment::gradeItemIn(const nlohmann::json& report) const {
  for (const nlohmann::json& item : report.at("usergrades").at(0).at("gradeitems")) {
    // Outcomes have other numbers.
    if (item.at("itemmodule") == "assign" && item.at("iteminstance") == id && item.at("itemnumber") == 0)
      return item;
  }
  return nlohmann::json::object();
}

}  // namespace judge::lms
