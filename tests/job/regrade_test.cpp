#include <fmt/core.h>

#include <csignal>
#include <random>
#include <thread>

#include "support/verdicts.hpp"

namespace judge::job {
namespace {

/// Whether the build, and then each test, came from the cache.
std::string cacheMarks(const std::string& verdict) {
  std::string marks = jsonAt(verdict, "/compile/cached").substr(0, 1) + " ";
  for (int test = 0; test < std::stoi(jsonAt(verdict, "/total")); ++test) {
    marks += jsonAt(verdict, fmt::format("/tests/{}/cached", test))[0];
  }
  return marks;
}

TEST(Regrade, DoesOnlyTheWorkThatChanged) {
  const Course course(Course::Cache::Own);
  course.addSumProblem();
  course.write(
      {{"submissions/correct/sum.c", sumProgram()}, {"submissions/multiplies/sum.c", sumProgram("a * b")}});
  const auto regrade = [&] {
    course.judge({"grade"});
    return cacheMarks(verdictFile(course, "correct")) + ", " + cacheMarks(verdictFile(course, "multiplies"));
  };
  EXPECT_EQ(regrade(), "f fff, f fff");
  EXPECT_EQ(regrade(), "t ttt, t ttt");
  EXPECT_EQ(jsonAt(verdictFile(course, "correct"), "/cached"), "true");
  course.write({{"problems/sum/4.in", "5 5\n"}, {"problems/sum/4.ans", "10\n"}});
  EXPECT_EQ(regrade(), "t tttf, t tttf");
  course.write({{"submissions/multiplies/sum.c", sumProgram("a * b + 1")}});
  EXPECT_EQ(regrade(), "t tttt, f ffff");
  EXPECT_THAT(course.judge({"cache", "info"}).out, Not(HasSubstr(" 0 files")));
  course.judge({"cache", "clear"});
  EXPECT_THAT(course.judge({"cache", "info"}).out, HasSubstr(" 0 files"));
  EXPECT_EQ(regrade(), "f ffff, f ffff");
}

TEST(Regrade, WithoutTheFastBuildReusesNothingOfIt) {
  const Course course(Course::Cache::Own);
  course.addSumProblem();
  course.write({{"sum.py", "print(sum(map(int, input().split())))"}});
  course.judge({"run", "sum", "sum.py"});
  const CommandResult plain = course.judge({"run", "sum", "sum.py", "--json", "--no-fast-build"});
  EXPECT_EQ(cacheMarks(plain.out), "f fff");
  EXPECT_EQ(plain.exitCode, 0);
}

TEST(Regrade, ReusesNothingFromAnotherBuildOfTheJudge) {
  const Course course(Course::Cache::Own);
  course.addSumProblem();
  course.write({{"sum.c", sumProgram()},
                {"note", std::string("\4\0\0\0\24\0\0\0\3\0\0\0GNU\0", 16) + std::string(20, 'x')}});
  runCommand({"objcopy", "--update-section", ".note.gnu.build-id=note", judgeProgram(), "other"},
             course.options());
  for (const fs::path& judge : {judgeProgram(), course / "other"}) {
    EXPECT_EQ(cacheMarks(runCommand({judge, "run", "sum", "sum.c", "--json"}, course.options()).out),
              "f fff");
  }
}

TEST(Regrade, NoticesAReplacedCompiler) {
  const Course course(Course::Cache::Own);
  course.addSumProblem();
  course.write({{"sum.c", sumProgram("a + b + OFFSET")},
                {"judge.yaml", fmt::format("languages: {{c: {{compiler: {}}}}}", (course / "cc").string())}});
  for (const char* offset : {"0", "1"}) {
    course.write({{"cc", fmt::format("#!/bin/sh\nexec gcc -DOFFSET={} \"$@\"\n", offset)}});
    fs::permissions(course / "cc", fs::perms::owner_all);
    EXPECT_EQ(course.judge({"run", "sum", "sum.c"}).exitCode, std::stoi(offset));
  }
}

TEST(Regrade, NoticesAnInstalledOrChangedHeader) {
  const Course course(Course::Cache::Own);
  course.addSumProblem();
  const TempFolder headers;
  course.write({{"judge.yaml", fmt::format("languages: {{c: {{flags: ['-I{0}'], readable: ['{0}']}}}}",
                                           headers.path().string())}});
  const std::string source = "#include <course.h>\n" + sumProgram("SUM");
  expectVerdicts(course, {{"includes", "sum.c", source, "CE"}});
  for (const auto& [sum, verdict] : {std::pair{"a", "WA"}, std::pair{"a + b", "AC"}}) {
    writeFile(headers.path() / "course.h", fmt::format("#define SUM {}\n", sum));
    expectVerdicts(course, {{"includes", "sum.c", source, verdict}});
  }
}

TEST(Regrade, ACompilerThatTheMachineFailsIsAJudgeErrorAndIsNotKept) {
  const Course course(Course::Cache::Own);
  course.addSumProblem();
  const TempFolder state;
  const fs::path fault = state.path() / "now/fault";
  course.write(
      {{"cc", fmt::format("#!/bin/sh\ngrep -qs scanf sum.c && . '{}'\nexec gcc \"$@\"\n", fault.string())},
       {"judge.yaml",
        fmt::format("languages: {{c: {{compiler: ./cc, readable: ['{}']}}}}", state.path().string())}});
  fs::permissions(course / "cc", fs::perms::owner_all);
  writeFile(fault, "kill -9 $$");
  // With no filter, the judge cannot tell who sent the signal.
  const std::vector<std::string> unfiltered{"--isolation", "none"};
  expectVerdicts(course, {{"correct", "sum.c", sumProgram(), "JE", "killed from outside"}}, unfiltered);
  // Only a part of the compiler is killed, once.
  writeFile(fault, fmt::format(": >'{}'; exit 1", fault.string()));
  expectVerdicts(course, {{"correct", "sum.c", sumProgram(), "AC"}}, unfiltered);
}

TEST(Regrade, EqualsAFreshGradingAfterAnyOneChange) {
  const Course course(Course::Cache::Own);
  const auto program = [](const char* extra) {
    return "#include <string.h>\nchar block[8 << 20];\n" +
           sumProgram(fmt::format("a + b + OFFSET + {} + !memset(block, a, sizeof block)", extra));
  };
  const auto checker = [](char wanted) {
    return cProgram(
        fmt::format("int first = getchar(); return first == fgetc(fopen(argv[2], \"r\")) || first == '{}' "
                    "? 42 : 43;",
                    wanted));
  };
  const auto metadata = [](const char* limits) {
    return fmt::format("problem_format_version: 2025-09\nname: Sum\ntype: scoring\nlimits: {{{}}}\n", limits);
  };
  const std::vector<std::pair<std::string, std::vector<std::string>>> choices{
      {"sum.c", {program("0"), program("1"), program("(a == 1)"), "no program"}},
      {"problems/sum/data/secret/1.in", {"1 2\n", "2 1\n", "2 2\n"}},
      {"problems/sum/data/secret/1.ans", {"3\n", "4\n", "5\n"}},
      {"problems/sum/output_validator/check.c", {checker('x'), checker('4'), checker('5')}},
      {"problems/sum/problem.yaml",
       {metadata("time_limit: 1"), metadata("time_limit: 2"), metadata("time_limit: 1, memory: 4")}},
      {"judge.yaml", {"languages: {c: {flags: -DOFFSET=0}}", "languages: {c: {flags: -DOFFSET=1}}"}}};
  for (const auto& [file, contents] : choices) course.write({{file, contents[0]}});
  std::mt19937 random(2026);
  std::set<std::string> verdicts;
  for (int step = 0; step < 18; ++step) {
    const auto& [file, contents] = choices[random() % choices.size()];
    const std::string& content = contents[random() % contents.size()];
    course.write({{file, content}});
    Command fresh({judgeProgram(), "run", "sum", "sum.c", "--json", "--no-cache"}, course.options());
    const std::string cached = course.judge({"run", "sum", "sum.c", "--json"}).out;
    // Whether a program gets to exit before it is stopped for its memory is a race.
    const std::string uncached = fresh.wait().out;
    if (jsonAt(cached, "/verdict") == "MLE") {
      EXPECT_EQ(jsonAt(uncached, "/verdict"), "MLE");
    } else {
      EXPECT_EQ(withoutMeasurements(cached), withoutMeasurements(uncached))
          << "step " << step << ": " << file;
    }
    verdicts.insert(jsonAt(cached, "/verdict"));
    if (jsonAt(cached, "/verdict") == "CE" || jsonAt(cached, "/verdict") == "MLE")
      course.write({{file, contents[0]}});
  }
  EXPECT_GE(verdicts.size(), 3U);
}

void writeClassOf(const Course& course, int students) {
  course.addSumProblem();
  for (int student = 0; student < students; ++student) {
    course.write({{fmt::format("submissions/off-by-{}/sum.c", student),
                   sumProgram(fmt::format("a + b + {}", student))}});
  }
}

TEST(Regrade, TwoJudgesShareOneCache) {
  const Course course(Course::Cache::Own);
  writeClassOf(course, 6);
  Command other({judgeProgram(), "grade", "--out", "other"}, course.options());
  EXPECT_EQ(course.judge({"grade"}).exitCode, 0);
  EXPECT_EQ(other.wait().exitCode, 0);
  EXPECT_EQ(course.read("other/summary.json"), course.read("results/summary.json"));
  EXPECT_EQ(jsonAt(verdictFile(course, "off-by-0"), "/verdict"), "AC");
}

TEST(Regrade, GoesOnFromWhereAKilledJudgeWas) {
  const Course course(Course::Cache::Own);
  writeClassOf(course, 2);
  course.write({{"submissions/sleeps/sum.c", cProgram("sleep(100);")}});
  {
    const Command killed({judgeProgram(), "grade", "-j", "1", "--time-limit", "90"}, course.options());
    for (int wait = 0; wait < 6000 && !fs::exists(course / "results/verdicts/off-by-1/sum.json"); ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
  course.write({{"submissions/sleeps/sum.c", sumProgram("b + a + 9")}});
  EXPECT_EQ(course.judge({"grade", "--time-limit", "90"}).exitCode, 0);
  EXPECT_EQ(cacheMarks(verdictFile(course, "off-by-1")), "t ttt");
  EXPECT_EQ(cacheMarks(verdictFile(course, "sleeps")), "f fff");
}

}  // namespace
}  // namespace judge::job
