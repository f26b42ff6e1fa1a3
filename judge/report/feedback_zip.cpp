#include "report/feedback_zip.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/temp_folder.hpp"
#include "base/text.hpp"
#include "base/zip_writer.hpp"

namespace judge::report {
namespace {

/// A team's own number is its group's, which would lead to some other participant.
std::vector<Student> participantsOf(const Student& student) {
  std::vector<Student> people = student.isTeam() ? student.members : std::vector{student};
  std::erase_if(
      people, [](const Student& each) { return each.idKind != Student::IdKind::Moodle || each.id.empty(); });
  return people;
}

/// Moodle splits the folder's name at underscores and reads the second part. Before 4.1 it needs the last one
/// too.
std::string nameInZip(const Student& person) {
  constexpr std::size_t kLongestName = 100;
  std::string name = shortened(person.name, kLongestName);
  std::ranges::replace_if(
      name, [](char c) { return std::string_view("_/\\:*?\"<>|").find(c) != std::string_view::npos; }, ' ');
  name.erase(0, name.find_first_not_of(" .~"));
  return fmt::format("{}_{}_assignsubmission_file_/feedback.html", name.empty() ? "Participant" : name,
                     person.id);
}

}  // namespace

bool hasMoodleParticipants(const std::vector<Student>& students) {
  return std::ranges::any_of(students, [](const Student& each) { return !participantsOf(each).empty(); });
}

std::string feedbackZip(const std::vector<Student>& students, const ResultsFolder& folder) {
  const TempFolder scratch;
  const fs::path draft = scratch.path() / ResultsFolder::kFeedbackZip;
  ZipWriter zip(draft);
  for (const Student& student : students) {
    for (const Student& person : participantsOf(student))
      zip.add(nameInZip(person), readFile(folder.feedbackFile(student.key)));
  }
  zip.close();
  return readFile(draft);
}

}  // namespace judge::report
