#include "people/term.hpp"

#include "support/support.hpp"

namespace judge::course {
namespace {

/// For each person, the key, the place in each class or "-", and "?" if in doubt.
std::vector<std::string> attendanceOf(const std::vector<std::vector<Student>>& classes) {
  std::vector<std::string> lines;
  for (const people::Attendee& person : people::attendeesOf(classes)) {
    std::string& line = lines.emplace_back(person.student.key + " ");
    for (std::size_t i = 0; i < classes.size(); ++i)
      line += person.places.contains(i) ? std::to_string(person.places.at(i)) : "-";
    if (person.isInDoubt) line += "?";
  }
  return lines;
}

Student fromSite(Student::IdKind site, const std::string& name, const std::string& id,
                 const std::vector<std::string>& otherIds = {}) {
  return {.key = name, .name = name, .id = id, .idKind = site, .otherIds = otherIds};
}

constexpr auto kCanvas = Student::IdKind::Canvas;
constexpr auto kMoodle = Student::IdKind::Moodle;

TEST(Term, FollowsAStudentThroughANewNameOrANewNamesake) {
  EXPECT_THAT(attendanceOf({{fromSite(kCanvas, "before", "1"), fromSite(kCanvas, "twin", "2")},
                            {fromSite(kCanvas, "twin", "3"), fromSite(kCanvas, "twin", "2"),
                             fromSite(kCanvas, "after", "1")}}),
              ElementsAre("before 02", "twin 11", "twin -0"));
  EXPECT_THAT(attendanceOf({{{"2025001-a", "a", "2025001"}, {"plain", "plain"}},
                            {{"Plain", "Plain"}, {"2025001", "", "2025001"}}}),
              ElementsAre("2025001-a 01", "plain 10"));
}

TEST(Term, JoinsMoodlesNamesakesOnlyByARoster) {
  EXPECT_THAT(attendanceOf({{fromSite(kMoodle, "twin", "1"), fromSite(kMoodle, "twin", "2")},
                            {fromSite(kMoodle, "twin", "1")}}),
              ElementsAre("twin 0-?", "twin 1-?", "twin -0?"));
  EXPECT_THAT(attendanceOf({{fromSite(kMoodle, "twin", "1", {"Participant 1", "a@x"}),
                             fromSite(kMoodle, "twin", "2", {"Participant 2", "b@x"})},
                            {fromSite(kMoodle, "twin", "1", {"Participant 1", "b@x"})}}),
              ElementsAre("twin 0-", "twin 10"));
}

TEST(Term, GivesEachMemberTheTeamsPlace) {
  const Student team{.key = "Team", .members = {{.name = "First"}, {.name = "Second"}}};
  EXPECT_THAT(attendanceOf({{team}, {{"Second", "Second"}, {"First", "First"}}}),
              ElementsAre("First 01", "Second 00"));
}

}  // namespace
}  // namespace judge::course
