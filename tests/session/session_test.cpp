#include <atomic>
#include <thread>

#include "base/memo.hpp"
#include "session/pipeline.hpp"
#include "support/support.hpp"

namespace judge::session {
namespace {

TEST(Queue, OwnersTakeTurnsAndLowerRanksGoFirst) {
  Queue queue;
  ThreadPool pool(1);
  std::string order;
  const auto add = [&](char name, const char* owner, int rank = 0) {
    return queue.add([&order, name] { order += name; }, owner, rank);
  };
  add('x', "patient", 1);
  for (const char name : {'a', 'b', 'c'}) add(name, "greedy");
  const Queue::Ticket cancelled = add('!', "gone");
  const Queue::Ticket second = add('1', "patient");
  EXPECT_TRUE(queue.cancel(cancelled));
  EXPECT_EQ(queue.placeOf(second), 1);
  queue.drain(pool, {});
  EXPECT_EQ(order, "a1bcx");
  EXPECT_FALSE(queue.cancel(second));
  EXPECT_EQ(queue.placeOf(second), std::nullopt);
}

TEST(Queue, ServesEveryTaskOnceUntilStopped) {
  Queue queue;
  std::atomic<int> done = 0;
  const auto serve = [&](const std::stop_token& stop) { queue.serve(stop); };
  {
    const std::jthread one(serve);
    const std::jthread other(serve);
    for (int task = 0; task < 500; ++task) queue.add([&] { ++done; }, std::to_string(task % 7));
    while (done < 500) std::this_thread::yield();
  }
  queue.add([&] { ++done; });
  EXPECT_EQ(done, 500);
}

TEST(Memo, ForgetsAFailureAndKeepsAValue) {
  Memo<int> memo;
  EXPECT_THROW(memo.get("key", []() -> int { throw std::runtime_error("a bad moment"); }),
               std::runtime_error);
  EXPECT_EQ(memo.get("key", [] { return 1; }), 1);
  EXPECT_EQ(memo.get("key", [] { return 2; }), 1);
}

struct HeardProgress : Status {
  void progress(const std::string& stage, std::size_t done, std::size_t total) override {
    if (total > 0) steps.push_back(fmt::format("{} {}/{}", stage, done, total));
  }
  std::vector<std::string> steps;
};

class Library : public testing::Test {
 protected:
  Library() {
    course.addSumProblem();
    course.write({{"class/correct/sum.c", sumProgram()},
                  {"class/subtracts/sum.c", sumProgram("a - b")},
                  {"class/twin/sum.c", sumProgram()}});
  }

  std::map<std::string, Result> grade(int workers, bool stopsAtOnce) {
    Session session({.problems = course / "problems", .workers = workers, .cache = course / "cache"}, heard);
    session.loadProblems();
    const Class found = session.readClass(course / "class");
    std::map<std::string, Result> results;
    std::mutex mutex;
    std::stop_source stop;
    const auto keep = [&](const Verdict& verdict, const fs::path&) {
      const std::lock_guard lock(mutex);
      results[verdict.student] = verdict.verdict;
      if (stopsAtOnce) stop.request_stop();
    };
    Pipeline(session).grade(found, keep, stop.get_token());
    return results;
  }

  Course course;
  HeardProgress heard;
};

TEST_F(Library, GradesAClassAndTellsOfItsProgress) {
  const std::map<std::string, Result> expected{
      {"correct", Result::AC}, {"subtracts", Result::WA}, {"twin", Result::AC}};
  EXPECT_EQ(grade(4, false), expected);
  EXPECT_THAT(heard.steps, ElementsAre("Grading 0/3", "Grading 1/3", "Grading 2/3", "Grading 3/3"));
  EXPECT_EQ(grade(4, false), expected);
}

TEST_F(Library, StartsNothingOnceCancelledAndTheNextGradingIsWhole) {
  EXPECT_EQ(grade(1, true).size(), 1);
  EXPECT_EQ(grade(1, false).size(), 3);
}

const char* const kFlagThatAdds = "languages: {c: {flags: [-DOP=+]}}";

TEST(Settings, RunFindsTheFileBesideTheClassAsGradeDoes) {
  const Course course;
  course.addSumProblem();
  course.write({{"judge.yaml", "languages: {c: {flags: [-DOP=-]}}"},
                {"term/judge.yaml", kFlagThatAdds},
                {"term/class/one-file/sum.c", sumProgram("a OP b")},
                {"term/class/folder/sum/src/main.c", sumProgram("a OP b")}});
  EXPECT_EQ(course.judge({"grade", "term/class", "--fail-under", "100"}).exitCode, 0);
  for (const char* source : {"one-file/sum.c", "folder/sum", "folder/sum/", "folder/sum/src/main.c"})
    EXPECT_EQ(course.judge({"run", "sum", std::string("term/class/") + source}).exitCode, 0) << source;
}

TEST(Settings, AStudentsOwnFileIsNotObeyed) {
  const Course course;
  course.addSumProblem();
  for (const std::string source : {"sum.c", "sum/main.c", "src/lab.c", "sum/src/main.c"}) {
    course.write({{"class/own-settings/judge.yaml", kFlagThatAdds},
                  {"class/own-settings/" + source, sumProgram("a OP b")}});
    EXPECT_THAT(course.judge({"run", "sum", "class/own-settings/" + source, "-q"}).out, HasSubstr("CE"))
        << source;
  }
  EXPECT_THAT(course.judge({"run", "sum", "class/own-settings/sum.c"}).err,
              HasSubstr("judge.yaml: not read"));
}

}  // namespace
}  // namespace judge::session
