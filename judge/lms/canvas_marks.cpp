#include "lms/canvas_marks.hpp"

#include <algorithm>

#include "base/hash.hpp"

namespace judge::lms {

CanvasMarks::CanvasMarks(CanvasApi& api, const CanvasAssignment& assignment,
                         const std::vector<SitePerson>& people)
    : api_(api), assignment_(assignment) {
  for (const SitePerson& person : people) {
    students_.insert(person.user);
    if (assignment.marksGroupsAsOne && !person.teamId.empty()) members_[person.teamId].push_back(person.user);
  }
  Fields fields = canvasCommentFields();
  for (const char* unused : {"preview_url", "attachments", "body"})
    fields.emplace_back("exclude_response_fields[]", unused);
  api_.list(assignment.path + "/submissions", fields, [&](const CanvasApi::Json& row) {
    const std::string user = row.at("user_id").dump();
    submissions_[user] = submissionIn(row);
    justListed_.insert(user);
  });
  if (!assignment.hasClosedPeriod) return;
  api_.list(assignment.coursePath + "/grading_periods", {}, [&](const CanvasApi::Json& period) {
    // Some lists give their ids as text.
    if (CanvasApi::flagIn(period, "is_closed"))
      closedPeriods_.insert(replaced(period.at("id").dump(), "\"", ""));
  });
}

CanvasMarks::Submission CanvasMarks::submissionIn(const CanvasApi::Json& row) {
  hasHtmlComments_ = hasCanvasHtmlComments(row);
  const std::string status = CanvasApi::textIn(row, "late_policy_status");
  const bool isLate = CanvasApi::flagIn(row, "late") && CanvasApi::numberIn(row, "seconds_late") > 0;
  // The policy for missing work gives its points in nobody's name, and they stay when the work comes.
  const bool isGiven = !row.at("entered_score").is_null() && !row.at("grader_id").is_null();
  const bool isOurStatus = status == "late" && !isLate;
  const bool isPolicysStatus = status == "missing" && !isGiven;
  return {.points = isGiven ? CanvasApi::numberIn(row, "entered_score") : std::nullopt,
          .deducted = CanvasApi::numberIn(row, "points_deducted").value_or(0),
          .isExcused = CanvasApi::flagIn(row, "excused"),
          .isLate = isLate,
          .hasStatus = (!status.empty() && !isOurStatus && !isPolicysStatus) ||
                       !CanvasApi::idIn(row, "custom_grade_status_id").empty(),
          .period = CanvasApi::idIn(row, "grading_period_id"),
          .attempt = static_cast<int>(std::clamp(CanvasApi::numberIn(row, "attempt").value_or(1), 1.0, 1e6)),
          .comments = canvasCommentsIn(api_, row, students_)};
}

CanvasComment CanvasMarks::Submission::commentWith(std::string CanvasComment::*part) const {
  const auto found = std::find_if(comments.rbegin(), comments.rend(),
                                  [&](const CanvasComment& each) { return !(each.*part).empty(); });
  return found == comments.rend() ? CanvasComment() : *found;
}

void CanvasMarks::readAgain(const std::string& user) {
  api_.read(api_.send(api_.request("GET", pathOf(user), canvasCommentFields())),
            [&](const CanvasApi::Json& row) { submissions_[user] = submissionIn(row); });
}

std::string CanvasMarks::hashOfPage(const CanvasComment& comment) {
  if (comment.pageId.empty()) return "";
  std::string& hash = pageHashes_[comment.pageId];
  if (hash.empty()) hash = sha256(api_.download(comment.page));
  return hash;
}

SiteMark CanvasMarks::read(const SitePerson& person) {
  if (justListed_.erase(person.user) == 0) readAgain(person.user);
  const Submission& held = submissions_.at(person.user);
  SiteMark mark{.points = held.points,
                .deducted = held.deducted,
                .comment = held.commentWith(&CanvasComment::text).text,
                .page = hashOfPage(held.commentWith(&CanvasComment::pageId))};
  // Points would take the excuse away.
  if (held.isExcused) mark.lock = "they are excused on Canvas";
  if (closedPeriods_.contains(held.period)) mark.lock = "their grading period is closed";
  return mark;
}

void CanvasMarks::change(const SitePerson& person, const MarkChange& change) {
  const Users reached = members_.contains(person.teamId) ? members_.at(person.teamId) : Users{person.user};
  for (const std::string& user : reached) {
    if (!submissions_.contains(user)) readAgain(user);
    justListed_.erase(user);
  }
  if (change.points) setPoints(person.user, reached, change);
  if (change.comment || change.page) replaceComment(person.user, reached, change);
}

bool CanvasMarks::hasLatePolicy() {
  if (hasLatePolicy_) return *hasLatePolicy_;
  const HttpReply reply = api_.send(api_.request("GET", assignment_.coursePath + "/late_policy"));
  bool deducts = false;
  if (reply.status != 404) {
    api_.read(reply, [&](const CanvasApi::Json& answer) {
      deducts = CanvasApi::flagIn(answer.at("late_policy"), "late_submission_deduction_enabled");
    });
  }
  return hasLatePolicy_.emplace(deducts);
}

void CanvasMarks::setPoints(const std::string& user, const Users& reached, const MarkChange& change) {
  const auto anyHas = [&](bool Submission::*fact) {
    return std::ranges::any_of(reached, [&](const std::string& each) { return submissions_.at(each).*fact; });
  };
  // On a scale of grades, "4" would otherwise be the best one.
  Fields fields{{"submission[posted_grade]", fmt::format("{:.5f}", *change.points)},
                {"prefer_points_over_scheme", "true"}};
  if (change.settlesLateness && anyHas(&Submission::isLate) && hasLatePolicy()) {
    // A status goes to the whole group, where it takes the place of any other, and of an excuse.
    if (anyHas(&Submission::hasStatus) || anyHas(&Submission::isExcused)) {
      throw SiteError(
          "Canvas would take off for lateness a second time, and stopping that would undo a status or an "
          "excuse "
          "that a person set there; give this mark by hand");
    }
    // Unlike the status None, this keeps the label, and is not taken for a person's pardon at the next pull.
    fields.insert(fields.end(),
                  {{"submission[late_policy_status]", "late"}, {"submission[seconds_late_override]", "0"}});
  }
  api_.read(api_.send(api_.request("PUT", pathOf(user), fields)));
}

/// A comment's file cannot be changed, so the whole comment is. The old one goes first: whenever this is cut
/// short, the next push finds something missing and mends it, and never finds two.
void CanvasMarks::replaceComment(const std::string& user, const Users& reached, const MarkChange& change) {
  const CanvasComment oldText = submissions_.at(user).commentWith(&CanvasComment::text);
  const CanvasComment oldPage = submissions_.at(user).commentWith(&CanvasComment::pageId);
  const bool keepsTexts = !change.comment && std::ranges::any_of(reached, [&](const std::string& each) {
    return submissions_.at(each).commentWith(&CanvasComment::text).isEdited;
  });
  const bool repeatsText = !change.comment && !keepsTexts && !oldText.text.empty();
  const std::string text = change.comment.value_or("");
  Fields fields{
      {"comment[text_comment]", repeatsText ? oldText.source : canvasCommentSource(text, hasHtmlComments_)}};
  // Only whoever uploaded a file may attach it, and that may have been a colleague.
  std::string page = change.page ? *change.page : oldPage.pageId.empty() ? "" : api_.download(oldPage.page);
  const bool isEmpty = page.empty() && !repeatsText && canvasCommentAsHeld(text).empty();
  if (!page.empty()) {
    fields.emplace_back("comment[file_ids][]",
                        api_.upload(pathOf(user) + "/comments/files",
                                    {.name = kPageName, .type = "text/html", .bytes = std::move(page)}));
  }
  // Students see a comment beside its attempt, and Canvas refuses one that a member of the group lacks.
  const auto attemptOf = [&](const std::string& each) { return submissions_.at(each).attempt; };
  fields.emplace_back("comment[attempt]",
                      std::to_string(attemptOf(std::ranges::min(reached, {}, attemptOf))));
  // SpeedGrader shows no other kind where a group is marked as one.
  if (assignment_.marksGroupsAsOne) fields.emplace_back("comment[group_comment]", "true");
  deleteComments(reached, keepsTexts);
  HttpRequest post = api_.request("PUT", pathOf(user), std::move(fields));
  post.isRepeatable = false;
  if (!isEmpty) api_.read(api_.send(post));
}

void CanvasMarks::deleteComments(const Users& reached, bool keepsTexts) {
  for (const std::string& user : reached) {
    for (const CanvasComment& comment : submissions_.at(user).comments) {
      if (keepsTexts && !comment.text.empty()) continue;
      const HttpReply reply = api_.send(api_.request("DELETE", pathOf(user) + "/comments/" + comment.id));
      // A group's copies go together.
      if (reply.status != 404) api_.read(reply);
    }
  }
}

}  // namespace judge::lms
