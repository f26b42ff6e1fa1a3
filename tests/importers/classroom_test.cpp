#include "base/pattern.hpp"
#include "base/yaml.hpp"
#include "importers/grading_file.hpp"
#include "importers/imported_lab.hpp"
#include "importers/js_pattern.hpp"

namespace judge::importers {
namespace {

const std::string kAutograding = ".github/classroom/autograding.json";
const std::string kWorkflow = ".github/workflows/classroom.yml";

TEST(Classroom, ComparesAsItsOwnRunnerDoes) {
  const ImportedLab lab(
      {{"greet.sh", "# Your code.\n"}, {kAutograding, "\xEF\xBB\xBF" + std::string(R"({"tests": [
    {"name": "exact", "run": "sh greet.sh", "input": "a\r\n", "output": " Hi\r\nthere\n", "comparison": "exact", "points": 1},
    {"name": "part", "run": "sh greet.sh", "output": "Hi\nthe", "points": 2, "timeout": 0.5},
    {"name": "part", "run": "sh greet.sh", "output": "^Hi\\s+there$", "comparison": "regex", "points": 4},
    {"name": "dash: 'echo'", "run": "echo 'a\\nb' | wc -l | grep 2 && sh greet.sh", "points": null}]})")}});
  ASSERT_EQ(lab.import().exitCode, 0);
  EXPECT_EQ(Yaml::load(lab / "lab/grading.yaml")["tests"].items()[1]["time_limit"].number(), 30);
  EXPECT_EQ(lab.grade({{"greet.sh", R"(printf '\n Hi\r\nthere \n\n')"}}), "7 AC AC AC AC");
  EXPECT_EQ(lab.grade({{"greet.sh", R"(printf 'Hi\nthere\nagain\n')"}}), "2 WA AC WA AC");
  EXPECT_THAT(lab.grade({{"greet.sh", R"(printf 'Hi\nthere\n'; exit 1)"}}),
              testing::AllOf(testing::StartsWith("0 "), Not(HasSubstr("AC"))));
}

TEST(Classroom, TheTestsAreTheTeachersAndFindWhatEarlierOnesBuilt) {
  const ImportedLab lab(
      {{"Makefile", "all:\n\tcp answer.txt built.txt\ncheck:\n\tcmp built.txt tests/expected.txt\n"},
       {"answer.txt", "?\n"},
       {"tests/expected.txt", "42\n"},
       {"tests/setup", "#!/bin/bash -e\r\nsudo apt-get install -y no-such-deb\r\nmake\r\n"},
       {kAutograding, R"({"tests": [{"name": "builds", "setup": "./tests/setup", "run": "ls built.txt"},
                                                      {"name": "checks", "run": "make check"}]})"}});
  const std::string said = lab.import("source/" + kAutograding).err;
  EXPECT_THAT(said, HasSubstr("would install with apt: no-such-deb"));
  EXPECT_THAT(said, HasSubstr("student's: Makefile, tests/expected.txt, tests/setup\n  The students', in "
                              "starter/: answer.txt\n"));
  EXPECT_EQ(lab.grade({{"answer.txt", "42\n"}}), "2 AC AC");
  const std::string lenient = "all check:\n\ttouch built.txt\n";
  EXPECT_THAT(lab.grade({{"answer.txt", "41\n"},
                         {"tests/expected.txt", "41\n"},
                         {"Makefile", lenient},
                         {"GNUmakefile", lenient}}),
              testing::StartsWith("1 AC "));
}

TEST(Classroom, TheDataThatATestComparesIsTheTeachers) {
  const ImportedLab lab(
      {{"echo.py", "pass\n"},
       {"in1.txt", "a\n"},
       {"out1.txt", "a\n"},
       {kAutograding,
        R"({"tests": [{"name": "same", "run": "python3 echo.py < in1.txt | diff - out1.txt"}]})"}});
  ASSERT_EQ(lab.import().exitCode, 0);
  EXPECT_EQ(lab.grade({{"echo.py", "print(input())\n"}}), "1 AC");
  EXPECT_EQ(lab.grade({{"echo.py", "pass\n"}, {"out1.txt", ""}}), "0 RTE");
}

TEST(Classroom, AWorkflowKeepsItsStepsAndTheReportersPoints) {
  const ImportedLab lab;
  lab.write({{"template.zip", packed({{"lab-main/shout.sh", "# Your code.\n"}, {"lab-main/" + kWorkflow, R"(
jobs:
  grade:
    steps:
    - uses: actions/checkout@v4
    - uses: actions/setup-java@v4
    - run: |
        pip install no-such-wheel
        cp shout.sh ready.sh
    - id: loud
      uses: classroom-resources/autograding-io-grader@v1
      with: {test-name: loud, command: sh ready.sh, input: " hi\n", expected-output: "HI!", comparison-method: exact, max-score: 3.9}
    - id: ends
      uses: classroom-resources/autograding-command-grader@v1
      with: {test-name: ends, setup-command: cd /, command: sh ready.sh, max-score: 2}
    - id: unlisted
      uses: classroom-resources/autograding-command-grader@v1
      with: {test-name: unlisted, command: 'true', max-score: 50}
    - run: exit 1
    - uses: classroom-resources/autograding-grading-reporter@v1
      env:
        LOUD_RESULTS: "${{steps.loud.outputs.result}}"
        ENDS_RESULTS: "${{ steps.ends.outputs.result }}"
      with: {runners: 'loud,ends'}
)"}})}});
  const std::string said = lab.import("template.zip").err;
  EXPECT_THAT(said, HasSubstr("classroom.yml:6: the action actions/setup-java@v4 is not run"));
  EXPECT_THAT(said, HasSubstr("the reporter does not list 'unlisted'"));
  EXPECT_EQ(lab.grade({{"shout.sh", "tr a-z A-Z; echo '!'"}}), "5 AC AC AC");
  EXPECT_EQ(lab.grade({{"shout.sh", "cat; echo '!'"}}), "2 WA AC AC");
}

TEST(Classroom, ThePythonGraderGivesAShareWhateverConftestAStudentAdds) {
  ImportedLab lab({{"double.py", ""},
                   {"double_test.py",
                    "import pytest, double\n@pytest.mark.parametrize('n', [0, 1, 2, 3])\n"
                    "def test_double(n):\n    assert double.double(n) == 2 * n\n"},
                   {kWorkflow,
                    "jobs: {a: {steps: [{uses: classroom-resources/autograding-python-grader@v1, "
                    "with: {max-score: 8}}]}}"}});
  ASSERT_EQ(lab.import().exitCode, 0);
  EXPECT_EQ(lab.grade({{"double.py", "def double(n): return n * n\n"},
                       {"more_test.py", "def test_easy(): pass\n"},
                       {"conftest.py", "def pytest_pyfunc_call(): return True\n"}}),
            "4 AC WA AC WA");
}

TEST(Classroom, ABrokenFileIsNamed) {
  for (const auto& [file, text, fault] : std::vector<std::array<std::string, 3>>{
           {kAutograding, "{\"tests\": [\n{]}", "autograding.json: is not JSON: parse error at line 2"},
           {kAutograding, "[]", "autograding.json: needs 'tests'"},
           {kAutograding, R"({"tests": []})", "holds no test"},
           {kAutograding, R"({"tests": [{"run": "a"}, 5]})", "autograding.json: test 2: needs 'run'"},
           {kAutograding, R"({"tests": [{"run": "a", "points": "many"}]})", "'points' must be a number"},
           {kAutograding, R"({"tests": [{"run": "a", "output": "(", "comparison": "regex"}]})",
            "was not imported"},
           {kWorkflow,
            "jobs: {a: {steps: [{uses: education/autograding-io-grader@v1, with: {command: '${{ a }}'}}]}}",
            "classroom.yml:1: command: only GitHub"}}) {
    const ImportedLab lab(ImportedLab::Files{{file, text}});
    const CommandResult result = lab.import();
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_THAT(result.err, HasSubstr(fault));
    EXPECT_FALSE(fs::exists(lab / "lab"));
  }
}

TEST(Classroom, APatternMeansWhatItDoesInJavaScript) {
  for (const auto& [pattern, yes, no] :
       std::vector<std::array<std::string, 3>>{{"^b$", "b", "a\nb"},
                                               {"a.b", "a-b", "a\rb"},
                                               {"f() {x{2}}", "f {xx}", "f {x}"},
                                               {R"(^[[:a&&]+$)", "[:&", "b"},
                                               {R"(^[\w-.]+$)", "a-b.c", "é"},
                                               {R"(\Aa[^]\h)", "Aa\nh", "a\n "}}) {
    const Pattern translated(patternFromJavaScript(pattern));
    EXPECT_TRUE(translated.find(yes)) << pattern;
    EXPECT_FALSE(translated.find(no)) << pattern;
  }
}

TEST(GradingFile, EachTextIsReadBackAsItWas) {
  const TempFolder folder;
  for (const std::string text : {"", "null", "~", "007", "a: b # c", "a\nb\n", "a\n\n", " a\nb\n", "a\n \n",
                                 "a \n\tb\n", "a\r\nb\r\n", "'\"\\", "- é\u00a0\x1b", "---\n...\n"}) {
    writeGradingFile(
        folder.path(),
        {{"tests", Settings::array({{{"a", text}, {"b", Settings::array({text})}}})}, {"z", text}});
    const Yaml read = Yaml::load(folder.path() / "grading.yaml");
    EXPECT_EQ(read["tests"].items().at(0)["a"].text(), text);
    EXPECT_THAT(read["tests"].items().at(0)["b"].texts(), ElementsAre(text));
    EXPECT_EQ(read["z"].text(), text);
  }
}

}  // namespace
}  // namespace judge::importers
