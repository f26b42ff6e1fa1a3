#include "importers/import.hpp"
#include "importers/vpl_cases.hpp"
#include "support/packing.hpp"
#include "support/verdicts.hpp"

namespace judge::importers::vpl {
namespace {

class VplImport : public ::testing::Test {
 protected:
  Import import(const std::string& cases, std::map<std::string, std::string> files = {}) {
    files["vpl_evaluate.cases"] = cases;
    fs::remove_all(course / "lab");
    fs::remove_all(course / "made");
    writeTree(course / "lab", files);
    return importProblems(course / "lab", course / "made", "");
  }

  std::string verdictOn(const std::string& source, const std::string& file = "main.c") {
    course.write({{file, source}});
    const CommandResult result = course.judge({"run", "made", file, "--json", "--all"});
    EXPECT_LT(result.exitCode, 2) << result.err << result.out;
    return result.out;
  }

  double score(const std::string& source, const std::string& file = "main.c") {
    return std::stod(jsonAt(verdictOn(source, file), "/score"));
  }

  Course course;
};

TEST_F(VplImport, ComparesByVplsRules) {
  const std::vector<std::tuple<std::string, std::string, bool>> rows{
      {"3 4.5", "a=3, b=4.5001", true},
      {"3 4.5", "3.0 4.5", false},
      {"7", "3 and 4 make 7", false},
      {"* 7", "3 and 4 make 7", true},
      {"3 4 7", "3 + 4 = 7", false},
      {"Hello, world", "I say: HELLO world!", true},
      {"Hello, world", "Hello, world again", false},
      {"\"a  b\"", "a  b", true},
      {"\"a  b\"", "a b", false},
      {"*\"end\"", "the end", true},
      {"/^[[:alpha:]]+ B$/im", "a b", true},
      {"/^a b$/", "a b", false},
      {"no\nOutput = yes", "yes", true}};
  std::string cases;
  for (const auto& [expected, printed, passes] : rows)
    cases += fmt::format("Case = row\nInput ={}\nOutput = {}\n", printed, expected);
  import(cases);
  const std::string verdict = verdictOn(cProgram("for (int c; (c = getchar()) != EOF;) putchar(c);"));
  for (std::size_t at = 0; at < rows.size(); ++at)
    EXPECT_EQ(jsonAt(verdict, fmt::format("/tests/{}/verdict", at)), std::get<2>(rows[at]) ? "AC" : "WA")
        << at;
}

TEST_F(VplImport, PassesOverTheEarlyPromptsOfACompiledProgram) {
  import("Case = sum\nInput = 3\n4\nOutput = 7\n");
  const std::string asks =
      R"(int a, b; printf("Number 1: "); scanf("%d", &a); printf("Number 2: "); scanf("%d", &b);)";
  EXPECT_EQ(score(cProgram(asks + R"(printf("%d\n", a + b);)")), 10);
  EXPECT_EQ(score(cProgram(asks + R"(printf("%d %d\n", a, a + b);)")), 0);
  EXPECT_EQ(score("print(int(input('Number 1: ')) + int(input('Number 2: ')))", "main.py"), 0);
  EXPECT_EQ(score("print(int(input('First: ')) + int(input('Second: ')))", "main.py"), 10);
}

TEST_F(VplImport, TakesArgumentsStderrFilesAndExitCodes) {
  import(
      "Case = arguments\nProgram arguments = \"it's $HOME\" ;\nOutput = \"it's $HOME|;|data\"\n"
      "Case = the code is enough\nExpected exit code = 1\nOutput = other\n"
      "Case = another code\nGrade reduction = 10%\nExpected exit code = 0\n"
      "Case = a crash\nGrade reduction = 20%\nProgram arguments = a b c\nOutput = data\n",
      {{"data.txt", "data"},
       { "vpl_run.sh",
         "#!/bin/bash\n" }});
  EXPECT_EQ(score(cProgram(R"(char word[9]; fscanf(fopen("data.txt", "r"), "%8s", word);
                              for (int at = 1; at < argc; ++at) fprintf(stderr, "%s|", argv[at]);
                              puts(word); if (argc == 4) abort(); return argc;)")),
            7);
}

TEST_F(VplImport, TakesEachReductionOffTheGrade) {
  const Import result = import(
      "Case = small\nInput = 1\nOutput = 1\nGrade reduction = 1.5\n"
      "Case = vital\nFail message = no\nInput = 2\nOutput = 2\nGrade reduction = 100%\n"
      "Case = usual\nInput = 3\nOutput = 3\n",
      {{"vpl_environment.sh", "export VPL_GRADEMAX=30\n"}, {"solution.py", "print(input())\n"}});
  EXPECT_EQ(course.judge({"verify", "made"}).exitCode, 0);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("a case with a fail message is a secret test")));
  EXPECT_EQ(score("print(max(2, int(input())))", "main.py"), 28.5);
  EXPECT_EQ(score("print(2)", "main.py"), 18.5);
  EXPECT_EQ(score("print(int(input()) | 1)", "main.py"), 0);
}

TEST_F(VplImport, MakesAProblemOfEachVariationInAZip) {
  course.write({{"lab.zip",
                 packed({{"lab/VPL_evaluate.cases",
                          "\xEF\xBB\xBF"
                          "Case=a\r\nVariation=A\r\nOutput=apple\r\nCase=b\r\nVariation=b\r\nOutput=pear\r\n"
                          "Case=both\r\nOutput=fruit\r\n"}})}});
  EXPECT_THAT(importProblems(course / "lab.zip", course / "made", "").problems,
              ElementsAre(course / "made/01-vpl-a", course / "made/02-vpl-b"));
  const std::string file = course.read("made/02-vpl-b/grading.yaml");
  EXPECT_THAT(file, ::testing::AllOf(HasSubstr("pear"), HasSubstr("fruit"), Not(HasSubstr("apple"))));
}

TEST_F(VplImport, RefusesWhatWouldGetOtherMarks) {
  const std::string costly = "Case=a\nOutput=1\nGrade reduction=60%\n";
  for (const auto& [cases, cause] : std::map<std::string, std::string>{
           {costly + costly, "come to 12 of 10 points"},
           {"Case=a\nOutput=/(/\n", ":2: this is not a POSIX regular expression"},
           {"Case=a\nOutput=/a/x\n", ":2: a regular expression takes only the flags i and m"},
           {"Case=a\nOutput=1\nTime limit=3\n", ":3: this key belongs to the evaluator GIOTES"},
           {"Case=a\nProgram to run=helper\nOutput=1\n", "'helper', is not there"},
           {"Case=a\nInput=1\n", ":1: the case has no output"},
           {"# nothing\n", "has no case"}}) {
    EXPECT_THAT(import(cases).refusals, ElementsAre(HasSubstr(cause)));
  }
  EXPECT_THAT(import("Output=1\n", {{"vpl_evaluate.sh", "echo 'Grade :=>>10'\n"}}).refusals,
              ElementsAre(HasSubstr("vpl_evaluate.sh changes how")));
}

TEST(VplCases, EndsATextWhereVplDoes) {
  const CaseFile file = readCases(
      "CASE= one\ninput= 1\nx=2\n\nOutput=a\nFail message=b\n"
      "Input end=EOF\ncase=two\nInput end=EOF\nInput=3\nCase=4EOF\nColour=red\n",
      "f");
  ASSERT_EQ(file.cases.size(), 2);
  EXPECT_EQ(file.cases[0].input, " 1\nx=2\n\n");
  EXPECT_THAT(file.cases[0].outputs, ElementsAre("a\nFail message=b\nInput end=EOF"));
  EXPECT_EQ(file.cases[1].input, "3\nCase=4");
  EXPECT_THAT(file.warnings, ElementsAre("f:6: as in VPL, this line is part of the output above it",
                                         "f:12: this is no key of VPL's, and is passed over"));
}

}  // namespace
}  // namespace judge::importers::vpl
