#include "base/encoding.hpp"
#include "package/sample_package.hpp"

namespace judge::package {

TEST(BareFolder, PairsTheNamesThatTeachersUse) {
  const std::vector<std::pair<std::string, std::string>> pairs{{"1.in", "1.out"},
                                                               {"1.in", "1.ans"},
                                                               {"A.IN", "a.Out"},
                                                               {"input1.txt", "output1.txt"},
                                                               {"Input_1.TXT", "OUTPUT_1.txt"},
                                                               {"in1.txt", "ans1.txt"},
                                                               {"1.in.txt", "1.out.txt"},
                                                               {"input/input00.txt", "output/output00.txt"},
                                                               {"in/1.txt", "out/1.txt"},
                                                               {"input1.in", "output1.out"},
                                                               {"t1_input.txt", "t1_expected_output.txt"},
                                                               {"input.1", "output.1"},
                                                               {"tests/01", "tests/01.a"},
                                                               {"测试 1.in", "测试 1.out"},
                                                               {"input.txt", "output.txt"}};
  for (const auto& [input, answer] : pairs) {
    const SamplePackage folder({{input, "question"}, {answer, "reply"}, {"README.md", ""}, {"._1.in", ""}});
    const Problem problem = folder.load();
    ASSERT_EQ(problem.tests.size(), 1) << input;
    EXPECT_EQ(readFile(problem.tests[0].input), "question") << input;
    EXPECT_EQ(readFile(problem.tests[0].answer), "reply") << input;
    EXPECT_THAT(problem.warnings, IsEmpty()) << input;
  }
}

TEST(BareFolder, HasEqualWeightsAndTheDefaultLimits) {
  const SamplePackage folder(
      {{"1.in", ""}, {"1.out", ""}, {"2.in", ""}, {"2.out", ""}, {"sample.in", ""}, {"sample.out", ""}});
  const Problem problem = folder.load();
  EXPECT_THAT(namesOf(problem.tests), ElementsAre("sample", "1", "2"));
  EXPECT_TRUE(problem.tests[1].secret);
  EXPECT_TRUE(SamplePackage({{"examples/Hidden/1.in", ""}, {"examples/Hidden/1.out", ""}}, {})
                  .load()
                  .tests[0]
                  .secret);
  EXPECT_EQ(problem.limits.timeSeconds, 1);
  EXPECT_EQ(problem.limits.memoryBytes, 256 * kMiB);
  EXPECT_EQ(scoreOf(problem, "PPP"), 100);
  EXPECT_NEAR(scoreOf(problem, "FPP"), 66.6667, 1e-3);
  EXPECT_TRUE(canChangeScore(problem, marksOf("FF?"), 2));
}

TEST(BareFolder, NamesWhatIsMissingOrAmbiguous) {
  EXPECT_THAT(SamplePackage({{"1.in", ""}, {"1.out", ""}, {"2.in", ""}}).error(),
              HasSubstr("2.in: has no answer"));
  EXPECT_THAT(SamplePackage({{"1.in", ""}, {"1.out", "a"}, {"1.ans", "b"}}).error(),
              HasSubstr("two answers that differ"));
  EXPECT_THAT(SamplePackage({{"in1.txt", ""}, {"input1.txt", ""}, {"out1.txt", ""}}).error(),
              HasSubstr("another input too"));
  EXPECT_THAT(SamplePackage({{"notes.md", ""}, {"x.c", ""}}, {}).error(), HasSubstr("not a problem"));
  EXPECT_THAT(SamplePackage({{"1.in", ""}, {"1.out", ""}, {"2.out", ""}}).load().warnings,
              ElementsAre(HasSubstr("2.out: not used"), HasSubstr("1.out: is empty")));
}

TEST(BareFolder, TidiesOnlyTheFilesThatNeedIt) {
  // The CRLF straddles two reads.
  const std::string longLine(64 * kKiB - 1, 'x');
  const SamplePackage folder({{"1.in", longLine + "\r\n\r\ny\r\n"},
                              {"1.out", "\xEF\xBB\xBFok\n"},
                              {"2.in", "clean\n"},
                              {"2.out", std::string("\xFF\xFEo\0k\0\r\0\n\0", 10)}});
  const Problem problem = folder.load();
  EXPECT_EQ(readFile(problem.tests[0].input), longLine + "\n\ny\n");
  EXPECT_EQ(readFile(problem.tests[0].answer), "ok\n");
  EXPECT_EQ(problem.tests[1].input, folder.path() / "2.in");
  EXPECT_EQ(readFile(problem.tests[1].answer), "ok\n");
  EXPECT_EQ(readFile(folder.path() / "1.out"), "\xEF\xBB\xBFok\n");
}

TEST(BareFolder, MayBringATestlibChecker) {
  const SamplePackage folder(
      {{"1.in", ""}, {"1.out", ""}, {"checker.cpp", "registerTestlibCmd(c, v);"}, {"testlib.h", ""}});
  const Problem problem = folder.load();
  ASSERT_EQ(problem.checkers.size(), 1);
  EXPECT_EQ(problem.checkers[0].protocol, CheckerProtocol::Testlib);
  EXPECT_THAT(namesOf(readProgram(problem, problem.checkers[0].program)),
              ElementsAre("checker.cpp", "testlib.h"));
}

TEST(BareFolder, ReadsAnswersAsTeachersSaveThem) {
  const std::string gbk = "\xBD\xE1\xB9\xFB";
  const std::string binary("\x01\0\xFF\r\n\x1a", 6);
  const std::vector<std::array<std::string, 4>> cases{
      {"1\r\n\x1a", gbk + "\r\n\x1a", "1\n", "结果\n"},
      {gbk, std::string(200'000, '\n') + gbk, "结果", std::string(200'000, '\n') + "结果"},
      {"p\xE4\xE4\r\n", "3\x1a", "p\xE4\xE4\n", "3"},
      {"1\r2\r", std::string("\xFE\xFF\x7E\xD3\0\x1a", 6), "1\n2\n", "结"},
      {binary, binary, binary, binary}};
  for (const auto& [input, answer, readInput, readAnswer] : cases) {
    const SamplePackage folder({{"1.in", input}, {"1.out", answer}});
    const Problem problem = loadProblem(folder.path(), "GBK");
    EXPECT_EQ(readFile(problem.tests[0].input), readInput);
    EXPECT_TRUE(readFile(problem.tests[0].answer) == readAnswer) << readAnswer.size();
  }
  const SamplePackage russian(
      {{"problem.yaml", ""}, {"data/secret/1.in", "1"}, {"data/secret/1.ans", "\xE4\xE0"}});
  EXPECT_THAT(russian.error(), testing::AllOf(HasSubstr("1.ans: is not Unicode"), HasSubstr("encoding:")));
  EXPECT_EQ(SamplePackage(SamplePackage::Files{{"1.in", "p\xE4\xE4"}, {"1.out", "3"}}).error(), "no error");
  const std::string sentence = "我们在这个问题中要找到一条从入口到出口的最短的路";
  const SamplePackage detected(SamplePackage::Files{{"1.in", "1"}, {"1.out", encodeText(sentence, {"GBK"})}});
  EXPECT_THAT(detected.load().warnings, Contains(HasSubstr("pass --encoding")));
  EXPECT_EQ(readFile(loadProblem(russian.path(), "windows-1251").tests[0].answer), "да");
}

TEST(BareFolder, OnlySampleOrExampleWithANumberIsPublic) {
  const auto isSecret = [](const std::string& name) {
    return SamplePackage({{name + ".in", "1"}, {name + ".out", "1"}}).load().tests.at(0).secret;
  };
  for (const char* name : {"sample", "Example 2", "sample_01", "sample/big", "example1/a"})
    EXPECT_FALSE(isSecret(name)) << name;
  for (const char* name :
       {"sample_mean_big", "sampler", "example-1-big", "sample1a", "sample_mean/1", "a/sample"})
    EXPECT_TRUE(isSecret(name)) << name;
  EXPECT_FALSE(SamplePackage(SamplePackage::Files{{"sample_input1.txt", "1"}, {"sample_output1.txt", "1"}})
                   .load()
                   .tests.at(0)
                   .secret);
}

TEST(BareFolder, RefusesAGradingFileThatAFullDiskLeft) {
  for (const std::string& text : {std::string(), std::string(" \r\n"), std::string("\xef\xbb\xbf"),
                                  std::string(4096, '\0'), "points: 5\n" + std::string(9, '\0')}) {
    EXPECT_THAT(SamplePackage({{"1.in", "1"}, {"1.out", "1"}, {"grading.yaml", text}}).error(),
                testing::AllOf(HasSubstr("grading.yaml: "), HasSubstr("full disk")));
  }
}

TEST(BareFolder, NeverPassesOverAChecker) {
  for (const char* name : {"check.pas", "checker.exe", "Checker2.cpp", "my_checker.py", "files/check.cpp",
                           "spj", "compare.sh", "output_validators/v/v.cpp", "interactor.cpp"}) {
    EXPECT_THAT(SamplePackage({{"1.in", "1"}, {"1.out", "1"}, {name, "x"}}).error(), HasSubstr(name));
  }
  EXPECT_THAT(
      SamplePackage({{"1.in", "1"}, {"1.out", "1"}, {"wcmp.cpp", "registerTestlibCmd(c, v);"}}).error(),
      HasSubstr("wcmp.cpp: looks like a checker"));
  EXPECT_THAT(
      SamplePackage({{"1.in", "1"}, {"1.out", "1"}, {"checker.py", "exit(0 if ok(sys.argv[3]) else 1)"}})
          .error(),
      HasSubstr("exits with 42 or 43"));
  EXPECT_THAT(SamplePackage({{"problem.yaml", kCurrent}, {"checker.cpp", ""}}, {"secret/1"}).error(),
              HasSubstr("lies in output_validator/"));
}

TEST(BareFolder, NamesEachFileThatItDoesNotUse) {
  const SamplePackage folder({{"1.in", "1"},
                              {"1.out", "1"},
                              {"1.args", "-v"},
                              {"limits.txt", "2"},
                              {"task.pdf", ""},
                              {"checker.py", "exit(42)"},
                              {"checker.exe", ""},
                              {"solution.rs", ""}});
  EXPECT_THAT(folder.load().warnings,
              ElementsAre(::testing::EndsWith("not used: 1.args, checker.exe, limits.txt")));
  EXPECT_EQ(folder.load().reference.value_or(PackageProgram()).name, "solution.rs");
  EXPECT_THAT(
      SamplePackage({{"1.in", ""}, {"1.out", ""}, {"problem.yaml", "time_limit: 2"}}).error(),
      ::testing::AllOf(HasSubstr("makes this folder a Kattis package"), HasSubstr("in grading.yaml")));
}

}  // namespace judge::package
