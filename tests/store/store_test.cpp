#include "base/error.hpp"
#include "store/data_folder.hpp"
#include "support/support.hpp"

namespace judge::store {
namespace {

std::int64_t addWork(Store& store, const std::string& assignment, const AttemptFiles& files = {}) {
  Person person{.student = {assignment}};
  store.save(person);
  Attempt attempt{.person = person.id, .owners = {person.id}, .assignment = assignment, .problem = "sum"};
  store.add(attempt, files);
  return attempt.id;
}

TEST(Store, KeepsEveryByteInOrder) {
  Store store;
  const AttemptFiles files{.uploads = {{"'; --", std::string("\0\xff", 2)}, {"empty", ""}},
                           .program = {{"z.c", "starts"}, {"a.c", "helps"}}};
  const AttemptFiles read = store.filesOf(addWork(store, "lab", files));
  EXPECT_EQ(read.uploads, files.uploads);
  EXPECT_EQ(read.program, files.program);
}

TEST(Store, ADecisionKeepsItsAuthorItsTimeAndWhatItReplaced) {
  Store store;
  addWork(store, "lab");
  for (const auto& [item, made] : {std::pair("style", 10), {"sum", 20}, {"style", 30}}) {
    Decision decision{
        .person = 1, .assignment = "lab", .item = item, .value = "5", .author = "teacher", .made = made};
    store.add(decision);
  }
  const std::vector<Decision> all = store.decisionsOf(1);
  ASSERT_EQ(all.size(), 3);
  EXPECT_EQ(std::tie(all[2].author, all[2].made, all[2].replaces), std::tuple("teacher", 30, all[0].id));
  EXPECT_EQ(all[1].replaces, 0);
  Decision anonymous{.person = 1, .author = "nobody"};
  EXPECT_THROW(store.add(anonymous), JudgeError);
}

TEST(Store, RenamesAllAtOnceAndOnlyOnce) {
  Store store;
  const auto rename = [&](const Renames& renames) {
    store.rename(Store::Named::Assignment, renames, [](const auto&) { return false; });
  };
  const std::int64_t first = addWork(store, "one");
  addWork(store, "two");
  for (int start = 0; start < 2; ++start) {
    rename({{"two", "one"}, {"one", "two"}});
    EXPECT_EQ(store.attemptsAt("two").at(0).id, first);
  }
  for (const auto& [name, was] : {std::pair("three", "two"), {"two", "three"}, {"three", "two"}}) {
    rename({{name, was}});
    EXPECT_EQ(store.attemptsAt(name).at(0).id, first);
  }
}

TEST(DataFolder, AStartThatFailsChangesNothing) {
  const TempFolder place;
  const fs::path data = place.path() / "data";
  const auto failingStart = [&] {
    const DataFolder folder(data, [](Store& store) {
      addWork(store, "lab");
      throw OperatorError("a mistake");
    });
  };
  EXPECT_EQ(operatorErrorOf(failingStart), "a mistake");
  EXPECT_FALSE(fs::exists(data));
  {
    const DataFolder folder(data, [](Store& store) { addWork(store, "lab"); });
  }
  const std::string before = readFile(data / "judge.sqlite");
  EXPECT_EQ(operatorErrorOf(failingStart), "a mistake");
  EXPECT_THAT(listFolder(data), ElementsAre(data / "judge.sqlite"));
  EXPECT_TRUE(readFile(data / "judge.sqlite") == before);
}

TEST(DataFolder, StartsNoEmptyCourseWhereThereAreSignsOfAnOldOne) {
  const std::map<std::string, std::string> signs{{"judge.sqlite", ""},
                                                 {"judge.sqlite-wal", "x"},
                                                 {"links.csv", "x"},
                                                 {"backup.db", "SQLite format 3"},
                                                 {"data/judge.sqlite", "x"}};
  for (const auto& [name, content] : signs) {
    const TempFolder data;
    writeTree(data.path(), {{name, content}});
    EXPECT_THAT(operatorErrorOf([&] { const DataFolder folder(data.path(), [](Store&) {}); }),
                HasSubstr("restore a backup"))
        << name;
    EXPECT_EQ(listFolder(data.path()).size(), 1) << name;
  }
}

}  // namespace
}  // namespace judge::store
