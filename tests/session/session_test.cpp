#include <atomic>
#include <thread>

#include "base/memo.hpp"
#include "session/class_record.hpp"
#include "session/queue.hpp"
#include "support/support.hpp"

namespace judge::session {
namespace {

TEST(Queue, OwnersTakeTurnsAndLowerRanksGoFirst) {
  Queue queue;
  std::stop_source stop;
  std::string order;
  const auto add = [&](char name, const char* owner, int rank = 0) {
    const auto task = [&order, &stop, name] {
      order += name;
      if (name == 'x') stop.request_stop();
    };
    return queue.add(task, owner, rank);
  };
  add('x', "patient", 1);
  for (const char name : {'a', 'b', 'c'}) add(name, "greedy");
  const Queue::Ticket cancelled = add('!', "gone");
  const Queue::Ticket second = add('1', "patient");
  EXPECT_TRUE(queue.cancel(cancelled));
  EXPECT_EQ(queue.placeOf(second), 1);
  queue.serve(stop.get_token());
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
  queue.add([&] { ++done; }, "late");
  EXPECT_EQ(done, 500);
}

TEST(Queue, GivesAnOwnerOneWorkerAndTheBackgroundOnlyIdleTime) {
  Queue queue;
  std::promise<void> othersTurn;
  std::promise<std::string> background;
  std::future<std::string> seen = background.get_future();
  std::future<void> turn = othersTurn.get_future();
  std::string order;
  queue.add([&] { background.set_value(order); }, "patient", Queue::kBackground);
  queue.add([&] { turn.wait(); }, "greedy");
  queue.add([&] { order += "second "; }, "greedy");
  const auto other = [&] {
    order += "other ";
    othersTurn.set_value();
  };
  queue.add(other, "patient", 1);
  const auto serve = [&](const std::stop_token& stop, bool isBackground) { queue.serve(stop, isBackground); };
  const std::array<std::jthread, 3> threads{std::jthread(serve, true), std::jthread(serve, false),
                                            std::jthread(serve, false)};
  EXPECT_EQ(seen.get(), "other second ");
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
    ClassRecord record(session, course / "class");
    std::map<std::string, Result> results;
    std::mutex mutex;
    std::stop_source stop;
    const auto keep = [&](const Verdict& verdict, const Attempt&) {
      const std::lock_guard lock(mutex);
      results[verdict.student] = verdict.verdict;
      if (stopsAtOnce) stop.request_stop();
    };
    Pipeline(session).grade(record.store(), record.chooseWork(true), keep, stop.get_token());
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

TEST(Settings, TheFileBesideTheClassOrTheProblemsIsObeyed) {
  const Course course;
  course.addSumProblem();
  course.write({{"term/judge.yaml", kFlagThatAdds}, {"term/class/correct/sum.c", sumProgram("a OP b")}});
  EXPECT_EQ(course.judge({"grade", "term/class", "--fail-under", "100"}).exitCode, 0);
  fs::rename(course / "term/judge.yaml", course / "judge.yaml");
  EXPECT_EQ(course.judge({"run", "sum", "term/class/correct/sum.c"}).exitCode, 0);
  CommandOptions inside = course.options();
  inside.folder = course / "term/class/correct";
  EXPECT_EQ(runCommand({judgeProgram(), "run", "../../../problems/sum", "sum.c"}, inside).exitCode, 0);
}

TEST(Settings, AStudentsOwnFileIsNotObeyed) {
  const Course course;
  course.addSumProblem();
  course.write({{"class/own-settings/judge.yaml", kFlagThatAdds}});
  CommandOptions inside = course.options();
  inside.folder = course / "class/own-settings";
  for (const std::string source : {"sum.c", "sum/main.c", "a/b/x.c", "a/b/c/d/x.c"}) {
    course.write({{"class/own-settings/" + source, sumProgram("a OP b")}});
    for (const CommandResult& run :
         {course.judge({"run", "sum", "class/own-settings/" + source, "-q"}),
          runCommand({judgeProgram(), "run", "../../problems/sum", source, "-q"}, inside)}) {
      EXPECT_THAT(run.out, HasSubstr("CE")) << source;
      EXPECT_THAT(run.err, HasSubstr("judge.yaml: not read")) << source;
    }
  }
  EXPECT_THAT(
      runCommand({judgeProgram(), "grade", "..", "--problems", "../../problems", "--out", "../../out"},
                 inside)
          .err,
      HasSubstr("judge.yaml: not read"));

  // As in CI, the course's repository lies inside the student's.
  fs::copy(course / "problems", inside.folder / "problems", fs::copy_options::recursive);
  for (const char* repository : {".git", "problems/.git"}) fs::create_directory(inside.folder / repository);
  EXPECT_THAT(runCommand({judgeProgram(), "run", "sum", "sum.c", "-q"}, inside).out, HasSubstr("CE"));
}

}  // namespace
}  // namespace judge::session
