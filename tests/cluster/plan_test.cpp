#include <algorithm>
#include <random>

#include "cluster/shard.hpp"
#include "cluster/slurm.hpp"
#include "support/support.hpp"

namespace judge::cluster {
namespace {

TEST(ParseShard, TakesOnlyAPartOfAWhole) {
  EXPECT_EQ(parseShard("2/8")->text(), "2/8");
  EXPECT_EQ(parseShard("1/1")->text(), "1/1");
  for (const char* text : {"", "2", "/", "0/2", "3/2", "1/0", "-1/2", "1/2/3", "1.5/2", "a/b", "1/100001",
                           "1/99999999999999999999", "4294967297/2"}) {
    EXPECT_FALSE(parseShard(text)) << text;
  }
}

std::vector<Work> randomClass(std::mt19937& random) {
  std::vector<Work> found;
  for (unsigned student = random() % 40; student > 0; --student) {
    for (const std::string problem : {"a", "b", "c"}) {
      const std::string file = problem + (random() % 3 == 0 ? ".java" : ".c");
      if (random() % 5 != 0)
        found.push_back({std::to_string(student), {.problem = problem, .shownPath = file}});
    }
    if (random() % 9 == 0) found.push_back({std::to_string(student), {.problem = "undecided"}});
  }
  return found;
}

std::vector<std::string> workIn(const std::vector<Work>& part) {
  std::vector<std::string> work;
  work.reserve(part.size());
  for (const Work& each : part) work.push_back(each.student + " " + each.attempt.shownPath);
  return work;
}

TEST(ShardPlan, DealsEachPieceOfWorkOnceAndEachKindEvenlyWhateverTheOrder) {
  std::mt19937 random(8);
  for (int round = 0; round < 100; ++round) {
    std::vector<Work> found = randomClass(random);
    const ShardPlan deck(found);
    std::shuffle(found.begin(), found.end(), random);
    const ShardPlan shuffled(found);
    const int count = 1 + static_cast<int>(random() % 12);
    std::multiset<std::string> dealt;
    std::map<std::string, std::vector<int>> shares;
    for (int index = 0; index < count; ++index) {
      const std::vector<std::string> work = workIn(deck.partOf({index + 1, count}));
      ASSERT_EQ(work, workIn(shuffled.partOf({index + 1, count})));
      for (const std::string& each : work) {
        dealt.insert(each);
        ++shares.try_emplace(each.substr(each.find(' ')), count).first->second[index];
        ++shares.try_emplace("all", count).first->second[index];
      }
    }
    const std::vector<std::string> all = workIn(found);
    ASSERT_EQ(dealt, std::multiset(all.begin(), all.end()));
    for (const auto& [kind, sizes] : shares) {
      ASSERT_LE(std::ranges::max(sizes) - std::ranges::min(sizes), 1) << kind;
    }
  }
}

TEST(SlurmText, WritesRangesOfIndexes) {
  EXPECT_EQ(arrayRanges({4}), "4");
  EXPECT_EQ(arrayRanges({1, 2, 3, 7, 9, 10}), "1-3,7,9-10");
}

TEST(SlurmText, TakesOnlyAKnownEndForAnEnd) {
  const std::map<int, SlurmTask> tasks = parseQueue(
      "CLUSTER: north\n1 NODE_FAIL None\n2 COMPLETING None\n3 SUSPENDED None\n4 NEW_STATE None\n"
      "5 PENDING ReqNodeNotAvail, Reserved for maintenance\n6 TIMEOUT TimeLimit\n");
  std::vector<int> endedTasks;
  for (const auto& [index, task] : tasks) {
    if (task.hasEnded) endedTasks.push_back(index);
  }
  EXPECT_THAT(endedTasks, ElementsAre(1, 6));
  EXPECT_EQ(tasks.size(), 6U);
  EXPECT_EQ(tasks.at(5).reason, "ReqNodeNotAvail, Reserved for maintenance");
}

}  // namespace
}  // namespace judge::cluster
