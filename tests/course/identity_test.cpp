#include "people/identity.hpp"

#include "base/text.hpp"
#include "support/support.hpp"

namespace judge::people {
namespace {

/// After these rosters in turn, each person's key in the order in which they came, with "-" before one who
/// has left. Or else the refusal.
std::string peopleAfter(const std::vector<std::string>& rosters) {
  const TempFolder folder;
  std::vector<Person> people;
  std::string refusal = operatorErrorOf([&] {
    for (const std::string& rows : rosters) {
      writeFile(folder.path() / "roster.csv", replaced(rows, "|", "\n"));
      people = followRoster(people, readRoster(folder.path() / "roster.csv", ""));
      for (std::size_t i = 0; i < people.size(); ++i) people[i].id = static_cast<std::int64_t>(i) + 1;
    }
  });
  if (refusal != "no error") return refusal;
  std::vector<std::string> keys;
  keys.reserve(people.size());
  for (const Person& person : people) keys.push_back((person.isEnrolled ? "" : "-") + person.student.key);
  return joined(keys, ",");
}

const std::string kTwo = "id,name|1,Off By One|2,Never Prints";

TEST(Identity, OutlastsEditsThatLeaveNoDoubt) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{kTwo, "Name;ID|prints, never;002|Off By One;1"}, "1,002"},
      {{kTwo, "id,name|1,Off By One"}, "1,-2"},
      {{kTwo, "id,name|1,Off By One", kTwo}, "1,2"},
      {{kTwo, "id,name|1,Off By One|3,Loops For Ever"}, "1,-2,3"},
      {{kTwo, kTwo + "|3,Never Prints"}, "1,2,3"},
      {{kTwo, "id,name,email|1,Off By One,a@example.org|2,Never Prints,b@example.org"}, "1,2"},
      {{"name|Off By One|Never Prints", kTwo}, "1,2"},
      {{"id,name,email|36,Mistyped,m@example.org", "id,name,email|63,Mistyped,m@example.org"}, "63"},
      {{"id,name,email|36,Mistyped,m@example.org", "id,name,email|36,Corrected,m@example.org"}, "36"},
      {{"name|Namesake|Namesake", "name|Namesake|Other|Namesake"}, "Namesake,Namesake-2,Other"}};
  for (const auto& [rosters, people] : cases) EXPECT_EQ(peopleAfter(rosters), people) << rosters.back();
}

TEST(Identity, AsksWhoIsWhoWhereWorkCouldMove) {
  const std::vector<std::vector<std::string>> cases{
      {kTwo, "id,name|1,Never Prints"},
      {kTwo, "id,name|1,Never Prints|2,Off By One"},
      {kTwo, "id,name|1,Off By One", "id,name|1,Off By One|2,Loops For Ever"},
      {kTwo, "id,name|1,Off By One|22,Never Prints"},
      {kTwo, "id,name|1,Off By One|22,Nevre Prints"},
      {"name|Off By One|Never Prints", "name|Off By One|Silent"},
      {"id|1001|1002", "id|1001|1020"},
      {"id,name|102,Accent Lost", "id,name|120,Àççéñt Løšt"},
      {"id,name|102,Short Form", "id,name|112,Unabridged Form"},
      {"name|Stays|Never Prints", "name|Stays", "name|Stays|Never Prints2"},
      {"id,name,email|2,Never Prints,2@example.org", "id,name,email|2,Loops,2@example.org"},
      {"id,name,email|1,Stays,|2,Never Prints,n@example.org", "id,name|1,Stays",
       "id,name,email|1,Stays,|2,Loops,n@example.org"},
      {"name|Namesake|Namesake", "name|Namesake"},
      {"id,name,email|1,Off By One,a@example.org|2,Never Prints,b@example.org",
       "id,name,email|1,Never Prints,b@example.org"}};
  for (const auto& rosters : cases)
    EXPECT_THAT(peopleAfter(rosters),
                testing::AllOf(HasSubstr("roster.csv:"), HasSubstr("may be"), HasSubstr("'was'")))
        << rosters.back();
}

TEST(Identity, FollowsWasOnceHoweverLongItStays) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases{
      {kTwo, "id,name,was|1,Never Prints,2", "-1-2,1"},
      {kTwo, "id,name,was|1,Never Prints,2|2,Off By One,1", "2,1"},
      {"id|1|2", "id,was|1,2|2,1", "2,1"},
      {kTwo, "id,name,was|1,Off By One,|2,Loops For Ever,new", "1,-2-2,2"},
      {kTwo, "id,name,was|1,Off By One,|22,Silent,never prints", "1,22"},
      {"name|Off By One|Never Prints", "name,was|Off By One,|Silent,Never Prints", "Off By One,Silent"}};
  for (const auto& [before, after, people] : cases) {
    EXPECT_EQ(peopleAfter({before, after}), people) << after;
    EXPECT_EQ(peopleAfter({before, after, after}), people) << after;
  }
  EXPECT_THAT(peopleAfter({kTwo, "id,name,was|1,Off By One,|3,Silent,7"}),
              HasSubstr("roster.csv:3: '3 Silent' was '7'"));
  EXPECT_THAT(peopleAfter({kTwo, "id,name,was|3,Silent,2|4,Quiet,2"}),
              HasSubstr("are both '2 Never Prints'"));
}

TEST(Identity, AGroupHasOneSpellingAndAPlaceholderIsNone) {
  const TempFolder folder;
  writeFile(folder.path() / "roster.csv",
            "id,group\n1,Night Owls\n2,night  owls\n3,-\n4,N/A\n5,Default group\n");
  std::vector<std::string> teams;
  for (const Person& person : followRoster({}, readRoster(folder.path() / "roster.csv", "")))
    teams.push_back(person.team);
  EXPECT_THAT(teams, ElementsAre("Night Owls", "Night Owls", "", "", ""));
}

}  // namespace
}  // namespace judge::people
