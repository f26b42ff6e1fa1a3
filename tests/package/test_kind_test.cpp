#include "package/sample_package.hpp"

namespace judge::package {

TEST(TestKind, OfAnInteractiveProblemCoversTestsYetToBeMade) {
  const Problem problem = SamplePackage({{"problem.yaml", std::string(kCurrent) + "\ntype: interactive\n"},
                                         {"output_validator/v.py", ""}},
                                        {"secret/1"})
                              .load();
  EXPECT_EQ(std::get<InteractiveTest>(problem.tests.at(0).kind).interactor.program.path,
            problem.checkers.at(0).program.path);
  EXPECT_FALSE(problem.tests[0].traits().comparesOutput);
  for (const TestGroup& group : problem.groups)
    EXPECT_TRUE(std::holds_alternative<InteractiveTest>(group.defaults.kind)) << group.name;
}

TEST(TestKind, TellsAListedTestFromAPairOfFiles) {
  const TempFolder folder;
  writeTree(folder.path(), {{"1.in", "1\n"},
                            {"1.ans", "1\n"},
                            {"grading.yaml", "tests: [{exit_code: 3}, {stdout: x, exit_code: 0}]\n"}});
  const Problem problem = loadProblem(folder.path());
  std::vector<std::array<bool, 3>> answers;
  for (const TestCase& test : problem.tests)
    answers.push_back(
        {test.traits().isFilePair, test.traits().comparesOutput, test.traits().effects.asksAny()});
  EXPECT_THAT(answers, ElementsAre(ElementsAre(true, true, false), ElementsAre(false, false, true),
                                   ElementsAre(false, true, false)));
}

}  // namespace judge::package
