#include <nlohmann/json.hpp>

#include "support/support.hpp"

// tests/fixtures/version-1 was written by commit f3f8375, and must never be written again.
namespace judge::cli {
namespace {

class StoredVersion1 : public testing::Test {
 protected:
  StoredVersion1() {
    fs::copy(sourceFolder() / "tests/fixtures/version-1", course.path(), fs::copy_options::recursive);
  }

  /// Each value of the stored document is in the new one, which may have more.
  void expectWhole(const fs::path& stored, const fs::path& written) const {
    const nlohmann::json before = nlohmann::json::parse(course.read(stored)).flatten();
    const nlohmann::json after = nlohmann::json::parse(course.read(written)).flatten();
    for (const auto& [path, value] : before.items())
      EXPECT_EQ(after.value(path, nlohmann::json()), value) << stored << path;
  }

  Course course;
};

TEST_F(StoredVersion1, ShardsMergeWithEveryValue) {
  const CommandResult merged = course.judge({"merge", "shard-1", "shard-2", "--out", "merged"});
  ASSERT_EQ(merged.exitCode, 0) << merged.err;
  expectWhole("results/summary.json", "merged/summary.json");
  EXPECT_EQ(course.read("merged/grades.csv"), course.read("results/grades.csv"));
  int verdicts = 0;
  for (const char* shard : {"shard-1", "shard-2"}) {
    for (const auto& entry : fs::recursive_directory_iterator(course / shard / "verdicts")) {
      if (!entry.is_regular_file()) continue;
      expectWhole(entry.path(), "merged" / entry.path().lexically_relative(course / shard));
      ++verdicts;
    }
  }
  EXPECT_EQ(verdicts, 4);
}

TEST_F(StoredVersion1, ARegradeTakesOverTheResultsAndMovesNoMark) {
  const std::string grades = course.read("results/grades.csv");
  const CommandResult regraded = course.judge({"grade", "class", "--expect", "results/summary.json"});
  EXPECT_EQ(regraded.exitCode, 0) << regraded.out << regraded.err;
  EXPECT_EQ(course.read("results/grades.csv"), grades);

  fs::copy(sourceFolder() / "tests/fixtures/version-1/results", course / "stale",
           fs::copy_options::recursive);
  fs::remove_all(course / "class/subtracts");
  EXPECT_EQ(course.judge({"grade", "class", "--out", "stale"}).exitCode, 0);
  EXPECT_FALSE(fs::exists(course / "stale/feedback/subtracts.html"));
  EXPECT_FALSE(fs::exists(course / "stale/verdicts/subtracts"));
}

TEST_F(StoredVersion1, AGeneratedPackageIsUpToDate) {
  const CommandResult checked = course.judge({"gen", "stretch", "--check"});
  EXPECT_EQ(checked.exitCode, 0) << checked.out << checked.err;
}

}  // namespace
}  // namespace judge::cli
