#include "base/text.hpp"
#include "intake/findings.hpp"

namespace judge::intake {
namespace {

const std::string kPush = "#include \"stack.h\"\nvoid push(int x) {}\n";
const std::string kOtherPush = "#include \"stack.h\"\nvoid push(int y) {}\n";
const std::string kDriver = "#include \"stack.h\"\nint main() { push(1); }\n";

/// One student's answers and unmatched paths, for the problems lab1, lab2 and sum.
std::string answersTo(const SubmissionSpec& first, const SubmissionSpec& second, const Files& own) {
  IntakeRules rules = rulesFor("lab1 lab2 sum");
  rules.problems[0].wanted = first;
  rules.problems[1].wanted = second;
  Files files{{"b/sum.c", kFirst}};
  for (const auto& [name, content] : own) files["a/" + name] = content;
  const TempFolder folder;
  writeClass(folder.path(), files);
  std::vector<std::string> lines = splitLines(findingsIn(readClass(folder.path(), rules)));
  lines.erase(lines.begin() + 1);
  return std::string(trimmed(replaced(joined(lines, " "), "!a/", "!").substr(1)));
}

TEST(WantedFiles, TheNamesInSubmitTellTheProblem) {
  const SubmissionSpec stack{{"stack.c"}, {"stack.h", "main.c"}};
  const std::vector<std::pair<Files, std::string>> cases{
      {{{"stack.c", kPush}, {"sum.c", kFirst}}, "lab1:stack.c sum:sum.c"},
      {{{"stack.c", kPush}, {"stack.h", ""}, {"main.c", kDriver}}, "lab1:stack.c"},
      {{{"stack.c", kPush}, {"stack (2).c", kOtherPush}}, "lab1:stack (2).c !stack.c"},
      {{{"lab1/stack.c", kPush}, {"lab1/stack2.c", kOtherPush}}, "lab1:stack.c !lab1/stack2.c"},
      {{{"stack.c", kPush}, {"old/stack.c", kOtherPush}}, "lab1:stack.c !old/stack.c"},
      {{{"x/stack.c", kPush}, {"y/stack.c", kOtherPush}}, "lab1:? !x/stack.c !y/stack.c"},
      {{{"stack.c", "#include \"node.h\"\n" + kPush}, {"node.h", ""}}, "lab1:node.h+stack.c"},
      {{{"sum/stack.c", kPush}, {"sum/main.c", kDriver}}, "sum:main.c+stack.c"}};
  for (const auto& [files, answers] : cases) EXPECT_EQ(answersTo(stack, {}, files), answers);
  EXPECT_EQ(answersTo({{"stack.hpp"}}, {}, {{"stack.hpp", ""}}), "lab1:stack.hpp");
  EXPECT_EQ(answersTo({{"stack.h", "stack.c"}}, {}, {{"src/stack.c", kPush}, {"inc/stack.h", ""}}),
            "lab1:inc/stack.h+src/stack.c");
}

TEST(WantedFiles, TwoProblemsThatWantOneNameNeedFolders) {
  const SubmissionSpec stack{{"stack.c"}};
  EXPECT_EQ(answersTo(stack, stack, {{"lab1/stack.c", kPush}, {"lab2/stack.c", kOtherPush}}),
            "lab1:stack.c lab2:stack.c");
  EXPECT_EQ(answersTo(stack, stack, {{"stack.c", kPush}}), "lab1:? lab2:? !stack.c");
}

TEST(WantedFiles, AProjectWithAMakefileIsTakenWhole) {
  const SubmissionSpec made{.usesMake = true};
  EXPECT_EQ(answersTo(made, {}, {{"Makefile", ""}, {"a.c", kFirst}, {"tool.c", kSecond}, {"sum.c", kFirst}}),
            "lab1:Makefile+a.c+tool.c sum:sum.c");
  EXPECT_EQ(answersTo(made, made, {{"Makefile", ""}, {"lab1/Makefile", ""}, {"lab1/src/a.c", kFirst}}),
            "lab1:Makefile+src/a.c");
  EXPECT_EQ(answersTo(made, made, {{"Makefile", ""}, {"a.c", kFirst}}), "lab1:? lab2:? !a.c");
}

}  // namespace
}  // namespace judge::intake
