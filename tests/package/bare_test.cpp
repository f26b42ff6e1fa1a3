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
    const SamplePackage folder(
        {{input, "question"}, {answer, "reply"}, {"README.md", ""}, {"input.cpp", ""}, {"._1.in", ""}});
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

}  // namespace judge::package
