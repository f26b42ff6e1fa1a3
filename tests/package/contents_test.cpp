#include "base/text.hpp"
#include "package/sample_package.hpp"

namespace judge::package {

TEST(TestData, ComesInOrderWithInheritedSettings) {
  const SamplePackage package(
      {{"problem.yaml", std::string(kCurrent) + "constants: {eps: 1e-3}"},
       {"data/secret/test_group.yaml",
        "output_validator_args: [float_tolerance, '{{eps}}']\nargs: [a]\ninput_validator_args: {v: [x]}"},
       {"data/secret/b/1.yaml", "args: [own]\nfull_feedback: true"},
       {"data/secret/a.files/words.txt", ""},
       {"data/secret/bad name.in", ""},
       {"data/invalid_input/1.in", ""}},
      {"secret/c", "secret/b/1", "secret/a", "secret/a-2", "sample/1"});
  const Problem problem = package.load();
  EXPECT_THAT(namesOf(problem.tests),
              ElementsAre("sample/1", "secret/a", "secret/a-2", "secret/b/1", "secret/c"));
  EXPECT_FALSE(problem.tests[0].secret);
  EXPECT_TRUE(problem.tests[1].secret);
  EXPECT_EQ(problem.tests[1].files.filename(), "a.files");
  EXPECT_THAT(problem.tests[1].validatorArgs.at("v"), ElementsAre("x"));
  EXPECT_THAT(problem.tests[3].checkerArgs, ElementsAre("float_tolerance", "1e-3"));
  EXPECT_THAT(problem.tests[3].args, ElementsAre("own"));
  EXPECT_FALSE(problem.tests[3].secret);
  EXPECT_THAT(namesOf(problem.invalidInputs), ElementsAre("invalid_input/1"));
  EXPECT_THAT(problem.warnings, ElementsAre(HasSubstr("bad name.in: ignored")));
}

TEST(TestData, LegacyFlagsFollowThoseOfTheProblem) {
  const SamplePackage package({{"problem.yaml", "validator_flags: case_sensitive"},
                               {"data/secret/testdata.yaml", "output_validator_flags: float_tolerance 1"}},
                              {"sample/1", "secret/1"});
  EXPECT_THAT(package.load().tests[0].checkerArgs, ElementsAre("case_sensitive"));
  EXPECT_THAT(package.load().tests[1].checkerArgs, ElementsAre("case_sensitive", "float_tolerance", "1"));
}

TEST(TestData, AnUnfinishedProblemNeedsNoTestsOrAnswers) {
  const SamplePackage package({{"problem.yaml", kCurrentScoring}}, {});
  EXPECT_THAT(package.error(), HasSubstr("has no tests"));
  EXPECT_THAT(loadUnfinishedProblem(package.path()).tests, IsEmpty());
  writeFile(package.path() / "data/secret/1.in", "");
  EXPECT_EQ(loadUnfinishedProblem(package.path()).tests.at(0).answer.filename(), "1.ans");
}

TEST(TestData, BrokenAndCircularLinksAreErrors) {
  const SamplePackage package({{"problem.yaml", kCurrent}, {"data/secret/2.in", ""}}, {"secret/1"});
  fs::create_symlink("nowhere", package.path() / "data/secret/2.ans");
  EXPECT_THAT(package.error(), HasSubstr("2.ans: No such file"));
  fs::create_symlink(".", package.path() / "data/secret/again");
  EXPECT_THAT(package.error(), HasSubstr("a link to a folder that it is in"));
}

TEST(TestData, AWindowsCheckoutIsJudgedCleanWithAWarning) {
  const SamplePackage package(
      {{"problem.yaml", kCurrent}, {"data/secret/1.in", "1\r\n"}, {"data/secret/1.ans", "\xEF\xBB\xBFok\n"}});
  const Problem problem = package.load();
  EXPECT_EQ(readFile(problem.tests[0].input) + readFile(problem.tests[0].answer), "1\nok\n");
  EXPECT_THAT(problem.warnings, ElementsAre(HasSubstr("2 such files")));
}

TEST(Constants, CannotMakeASmallFileHuge) {
  Problem problem;
  problem.constants["long"] = std::string(100'000, 'x');
  const std::string uses = replaced(std::string(1000, 'x'), "x", "{{long}}");
  EXPECT_THAT(operatorErrorOf([&] { withConstants(problem, uses); }), HasSubstr("16 MiB"));
}

TEST(Programs, AreReadThroughLinksWithConstants) {
  const SamplePackage package(
      {{"problem.yaml", std::string(kCurrent) + "constants: {n: {value: 5, tex: five}}"},
       {"../library/lib.h", "{{n}} {{n.tex}} {{other}}"},
       {"input_validators/v/main.cpp", ""},
       {"input_validators/format.ctd", ""},
       {"include/c/driver.c", "{{n}}"},
       {"include/default/data.txt", ""}},
      {"secret/1"});
  fs::create_symlink("../../../library/lib.h", package.path() / "input_validators/v/lib.h");
  const Problem problem = package.load();
  ASSERT_THAT(namesOf(problem.inputValidators), ElementsAre("input_validators/v"));
  EXPECT_EQ(readProgram(problem, problem.inputValidators[0]),
            (SourceFiles{{"lib.h", "5 five {{other}}"}, {"main.cpp", ""}}));
  EXPECT_EQ(readIncludedFiles(problem, "c"), (SourceFiles{{"driver.c", "5"}}));
  EXPECT_THAT(namesOf(readIncludedFiles(problem, "java")), ElementsAre("data.txt"));
  EXPECT_THAT(problem.warnings, ElementsAre(HasSubstr("format.ctd")));
}

TEST(Programs, TestlibIsToldFromItsKattisAdaptation) {
  const SourceFile checker{"check.cpp", "registerTestlibCmd(argc, argv);"};
  const SourceFile stock{"testlib.h", "#define OK_EXIT_CODE 0\nvoid registerTestlibCmd();"};
  EXPECT_TRUE(usesTestlibProtocol({checker, stock}));
  EXPECT_FALSE(usesTestlibProtocol({checker, {"testlib.h", "#       define OK_EXIT_CODE 42\n"}}));
  EXPECT_FALSE(usesTestlibProtocol({checker, stock, {"run", ""}}));
  EXPECT_FALSE(usesTestlibProtocol({{"check.cpp", "return 42;"}, stock}));
}

TEST(Examples, FollowTheirFoldersAndSubmissionsYaml) {
  const SamplePackage package({{"problem.yaml", kCurrent},
                               {"submissions/accepted/a.c", ""},
                               {"submissions/accepted/b/go.py", ""},
                               {"submissions/time_limit_exceeded/slow.py", ""},
                               {"submissions/submissions.yaml", R"(
accepted/b: {model_solution: true, language: python3, entrypoint: go.py}
accepted/a.*: {use_for_time_limit: false}
time_limit_exceeded: {permitted: [AC, WA, TLE]}
'*/{slow,other}.py':
  secret/*-easy: {permitted: [AC]}
gone.c: {}
)"}},
                              {"secret/1-easy", "secret/2-hard"});
  const Problem problem = package.load();
  EXPECT_EQ(problem.reference->name, "submissions/accepted/b");
  EXPECT_EQ(problem.reference->entryPoint, "go.py");
  EXPECT_THAT(problem.examples[1].timedTests(), ElementsAre(0, 1));
  const ExampleSubmission& slow = problem.examples[2];
  EXPECT_THAT(slow.timedTests(), ElementsAre(0));
  EXPECT_THAT(slow.expectations[0].permitted, ElementsAre("AC", "WA", "TLE"));
  EXPECT_THAT(slow.expectations[0].required, ElementsAre("TLE"));
  EXPECT_THAT(problem.flaws, ElementsAre(HasSubstr("'gone.c' matches no submission")));
}

TEST(Examples, OnlyAcceptedOnesBoundALegacyTimeLimit) {
  const Problem problem =
      SamplePackage(
          {{"problem.yaml", ""}, {"submissions/accepted/a.c", ""}, {"submissions/wrong_answer/w.c", ""}},
          {"secret/1"})
          .load();
  EXPECT_EQ(problem.reference->name, "submissions/accepted/a.c");
  EXPECT_THAT(problem.examples[0].timedTests(), ElementsAre(0));
  EXPECT_THAT(problem.examples[1].timedTests(), IsEmpty());
}

TEST(Finding, TellsOneProblemFromAFolderOfThem) {
  const SamplePackage course({{"b/1.in", ""},
                              {"a/problem.yaml", ""},
                              {"c.zip", ""},
                              {"README.md", ""},
                              {".git/x", ""},
                              {"d/input/1.txt", ""}});
  const fs::path folder = course.path();
  EXPECT_THAT(listProblems(folder), ElementsAre(folder / "a", folder / "b", folder / "c.zip", folder / "d"));
  for (const char* name : {"a", "b", "d"})
    EXPECT_THAT(listProblems(folder / name), ElementsAre(folder / name));
  EXPECT_EQ(findProblem("c", folder), folder / "c.zip");
  EXPECT_EQ(findProblem((folder / "b").string(), "elsewhere"), folder / "b");
  writeFile(folder / "sorting/1.in", "");
  EXPECT_THAT(operatorErrorOf([&] { findProblem("sortnig", folder); }), HasSubstr("did you mean 'sorting'?"));
  writeFile(folder / "a.zip", "");
  EXPECT_THAT(operatorErrorOf([&] { listProblems(folder); }), HasSubstr("both the problem 'a'"));
}

TEST(StatedEncoding, ReachesSettingsAndPrograms) {
  const std::string declared = "# coding: latin-1\nprint('\xE4')\n";
  const SamplePackage package({{"problem.yaml", "name: \xE4\xE0\n"},
                               {"submissions/accepted/a/a.c", "// \xE4\xE0\r\n"},
                               {"submissions/accepted/a/b.py", declared},
                               {"submissions/accepted/a/table.bin", "\xE4\r\n"}},
                              {"secret/1"});
  const Problem problem = loadProblem(package.path(), "windows-1251");
  EXPECT_EQ(problem.titles.at("en"), "да");
  EXPECT_EQ(readProgram(problem, problem.examples.at(0).program),
            (SourceFiles{{"a.c", "// да\n"}, {"b.py", declared}, {"table.bin", "\xE4\r\n"}}));
}

TEST(TestData, NamesSettingsThatWouldNotBeRead) {
  for (const char* name : {"data/secret/test_group.yml", "data/TestData.yaml", "data/secret/1.yml"})
    EXPECT_THAT(SamplePackage({{"problem.yaml", kCurrent}, {name, ""}}, {"secret/1"}).error(),
                HasSubstr(name));
  EXPECT_THAT(SamplePackage({{"problem.yaml", kCurrent}, {"data/secret/1.args", ""}, {"timelimit", "3"}},
                            {"secret/1"})
                  .load()
                  .warnings,
              ElementsAre(HasSubstr("not used: data/secret/1.args"), HasSubstr("not used: timelimit")));
}

TEST(TestData, ALaterLegacyToleranceWins) {
  const SamplePackage package(
      {{"problem.yaml", "validator_flags: float_tolerance 1e-6 case_sensitive"},
       {"data/secret/testdata.yaml", "output_validator_flags: float_absolute_tolerance 0.5"}},
      {"sample/1", "secret/1"});
  const Problem problem = package.load();
  EXPECT_THAT(problem.tests[0].checkerArgs, ElementsAre("float_tolerance", "1e-6", "case_sensitive"));
  EXPECT_THAT(problem.tests[1].checkerArgs, ElementsAre("case_sensitive", "float_absolute_tolerance", "0.5",
                                                        "float_relative_tolerance", "1e-6"));
}

TEST(Programs, Python3WithNumpyIsPython3) {
  const SamplePackage package({{"problem.yaml", std::string(kCurrent) + "languages: python3numpy"},
                               {"include/python3numpy/lib.py", ""},
                               {"submissions/accepted/a.py", ""},
                               {"submissions/submissions.yaml", "accepted/a.py: {language: python3numpy}"}},
                              {"secret/1"});
  const Problem problem = package.load();
  EXPECT_THAT(problem.languages, Contains("python3"));
  EXPECT_EQ(problem.examples.at(0).program.language, "python3");
  EXPECT_THAT(namesOf(readIncludedFiles(problem, "python3")), ElementsAre("lib.py"));
}

}  // namespace judge::package
