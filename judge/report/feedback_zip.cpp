#include "report/feedback_zip.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/temp_folder.hpp"
#include "base/text.hpp"
#include "base/zip_writer.hpp"
#include "report/terminal.hpp"

namespace judge::report {
namespace {

bool hasMoodlesNumber(const Student& student) {
  return student.idKind == Student::IdKind::Moodle && !student.id.empty();
}

/// Folders alone do not show whether their numbers are participants' or groups'.
bool isInWorksheet(const Student& student) {
  return student.isTeam() ? std::ranges::any_of(student.members, hasMoodlesNumber)
                          : !student.otherIds.empty();
}

/// Moodle splits the folder's name at underscores and reads the second part. Before 4.1 it needs the last
/// underscore too, and knows only participants, so without it those versions pass a team's folder over.
std::string nameInZip(const Student& owner, bool isTeam) {
  constexpr std::size_t kLongestName = 100;
  std::string name = shortened(owner.name, kLongestName);
  std::ranges::replace_if(
      name, [](char c) { return std::string_view("_/\\:*?\"<>|").find(c) != std::string_view::npos; }, ' ');
  name.erase(0, name.find_first_not_of(" .~"));
  return fmt::format("{}_{}_assignsubmission_file{}/feedback.html", name.empty() ? "Participant" : name,
                     owner.id, isTeam ? "" : "_");
}

}  // namespace

FeedbackZip::FeedbackZip(const ClassOutline& outline) : outline_(outline) {
  const auto isMoodles = [](const Student& team) { return team.idKind == Student::IdKind::Moodle; };
  const bool isInTeams =
      std::ranges::any_of(outline.students,
                          [&](const Student& each) { return each.isTeam() && isMoodles(each); }) ||
      std::ranges::any_of(outline.teams, [&](const auto& each) { return isMoodles(each.second); });
  for (std::size_t i = 0; i < outline.students.size(); ++i) {
    const Student& student = outline.students[i];
    const auto team = outline.teams.find(student.key);
    const bool isMember = team != outline.teams.end() && !student.isTeam();
    const Student& owner = isMember ? team->second : student;
    const bool isTeam = isMember || student.isTeam();
    if (hasMoodlesNumber(owner) && isTeam == isInTeams) {
      folders_.try_emplace(owner.id, Folder{owner, {}, isTeam}).first->second.students.push_back(i);
    } else if (isInTeams || isTeam) {
      unnumbered_.push_back(student.key + ": the download gives no group's number");
    }
  }
}

std::vector<std::string> FeedbackZip::clashes() const {
  std::vector<std::string> teams;
  for (std::size_t i = 0; i < outline_.students.size(); ++i) {
    const Student& student = outline_.students[i];
    for (const Student& person : student.isTeam() ? student.members : std::vector{student}) {
      const auto folder = hasMoodlesNumber(person) ? folders_.find(person.id) : folders_.end();
      if (folder != folders_.end() && std::ranges::count(folder->second.students, i) == 0)
        teams.push_back(folder->second.owner.name);
    }
  }
  std::ranges::sort(teams);
  return teams;
}

FeedbackZip::Packed FeedbackZip::pack(const FeedbackPages& pages, const std::vector<Mark>& shown,
                                      const ResultsFolder& folder) const {
  const TempFolder scratch;
  const fs::path draft = scratch.path() / ResultsFolder::kFeedbackZip;
  std::vector<std::string> left = unnumbered_;
  ZipWriter zip(draft);
  for (const auto& [number, each] : folders_) {
    const Student& first = outline_.students[each.students.front()];
    const std::optional<std::string> page = each.isTeam && !first.isTeam()
                                                ? pages.sharedPage(each.owner, each.students, shown)
                                                : readFile(folder.feedbackFile(first.key));
    if (page) zip.add(nameInZip(each.owner, each.isTeam), *page);
    if (!page) left.push_back(each.owner.name + ": the same work does not count for all its members");
  }
  zip.close();
  Packed packed{readFile(draft)};
  if (!left.empty()) packed.notes = listText("Not in feedback.zip, so hand out their pages yourself:", left);
  if (const std::vector<std::string> teams = clashes(); !teams.empty()) {
    packed.notes += listText(
        "Do not upload feedback.zip to Moodle 4.1, which would take these teams' numbers for other "
        "students':",
        teams);
  }
  if (std::ranges::none_of(outline_.students, isInWorksheet)) {
    packed.notes +=
        "If this work was done in teams on Moodle 4.1, give the worksheet as --gradebook before you upload "
        "feedback.zip.\n";
  }
  return packed;
}

}  // namespace judge::report
