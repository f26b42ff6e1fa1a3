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

TEST(WantedFiles, AHelperMayHaveTheNameOfATeachersFile) {
  const SubmissionSpec stack{
      .submit = {"stack.c"}, .provided = {"tests/util.h"}, .testFiles = {"tests/util.h"}};
  EXPECT_EQ(answersTo(stack, {}, {{"stack.c", "#include \"util.h\"\n" + kPush}, {"util.h", ""}}),
            "lab1:stack.c+util.h");
  EXPECT_THAT(answersTo({{"Cart.java"}, {"shop/Helper.java"}}, {},
                        {{"Cart.java", "import own.Helper;\nclass Cart { Helper helper; }"},
                         {"own/Helper.java", "package own;\npublic class Helper {}"}}),
              HasSubstr("lab1:Cart.java+own/Helper.java"));
}

TEST(WantedFiles, TwoProblemsThatWantOneNameNeedFolders) {
  const SubmissionSpec stack{{"stack.c"}};
  EXPECT_EQ(answersTo(stack, stack, {{"lab1/stack.c", kPush}, {"lab2/stack.c", kOtherPush}}),
            "lab1:stack.c lab2:stack.c");
  EXPECT_EQ(answersTo(stack, stack, {{"stack.c", kPush}}), "lab1:? lab2:? !stack.c");
}

TEST(WantedFiles, AProjectWithAMakefileIsTakenWhole) {
  const SubmissionSpec made{.tool = BuildRecipe::Tool::Make};
  EXPECT_EQ(answersTo(made, {}, {{"Makefile", ""}, {"a.c", kFirst}, {"tool.c", kSecond}, {"sum.c", kFirst}}),
            "lab1:Makefile+a.c+tool.c sum:sum.c");
  EXPECT_EQ(answersTo(made, made, {{"Makefile", ""}, {"lab1/Makefile", ""}, {"lab1/src/a.c", kFirst}}),
            "lab1:Makefile+src/a.c");
  EXPECT_EQ(answersTo(made, made, {{"Makefile", ""}, {"a.c", kFirst}}), "lab1:? lab2:? !a.c");
  EXPECT_EQ(answersTo(made, made, {{"shell/Makefile", ""}, {"shell/b.c", kSecond}, {"lab1/a.c", kFirst}}),
            "lab1:a.c !shell/b.c");
}

/// The findings in a class that has the one problem `lab`.
std::string findingsFor(const SubmissionSpec& wanted, const Files& files) {
  IntakeRules rules = rulesFor("lab");
  rules.problems[0].wanted = wanted;
  rules.fallbackExtensions = splitWords(".js .mjs .go .cs .kt .rb .php .ml .pas .rs .hs");
  rules.sourceExtensions.insert(rules.sourceExtensions.end(), rules.fallbackExtensions.begin(),
                                rules.fallbackExtensions.end());
  const TempFolder folder;
  writeClass(folder.path(), files);
  return findingsIn(readClass(folder.path(), rules));
}

TEST(WantedFiles, AnotherLabDoesNotStandForAMissingFile) {
  const std::string other = "public class Deque { public static void main(String[] a) {} }";
  EXPECT_EQ(findingsFor({{"Map.java"}}, {{"one/lab1/Deque.java", other},
                                         {"two/lab1/Deque.java", other},
                                         {"two/lab2/Deque.java", other + " "},
                                         {"flat/Deque.java", other},
                                         {"flat/README.md", ""},
                                         {"right/lab1/Deque.java", other},
                                         {"right/lab7/Map.java", "class Map {}"},
                                         {"misnamed/MyMap.java", "class Map {}"},
                                         {"misnamed/README.md", ""}}),
            "flat\nmisnamed lab:MyMap.java\none\nright lab:Map.java\ntwo\n!flat/Deque.java\n!flat/README.md\n"
            "!one/lab1/Deque.java\n!right/lab1/Deque.java\n!two/lab1/Deque.java\n!two/lab2/Deque.java");
  EXPECT_EQ(findingsFor({.submit = {"map.c"}, .tool = BuildRecipe::Tool::Make}, {{"absent/p1/Makefile", ""},
                                                                                 {"absent/p1/a.c", kFirst},
                                                                                 {"right/p1/Makefile", ""},
                                                                                 {"right/p1/a.c", kFirst},
                                                                                 {"right/p2/Makefile", ""},
                                                                                 {"right/p2/map.c", kFirst}}),
            "absent\nright lab:Makefile+map.c\n!absent/p1/Makefile\n!absent/p1/a.c\n!right/p1/a.c");
}

TEST(WantedFiles, CanvasKeepsANumberThatTheProjectKnows) {
  EXPECT_EQ(
      findingsFor({.tool = BuildRecipe::Tool::Make},
                  {{"named_101_9001_part-1.c", kFirst},
                   {"named_101_9002_part-2-1.c", kPush},
                   {"named_101_9003_util-1.c", ""},
                   {"named_101_9004_Makefile-1", "lab: part-1.o part-2.o util.o"},
                   {"named_101_9005_.config", ""},
                   {"wildcard_102_9006_part-1.c", kFirst},
                   {"wildcard_102_9007_part-2.c", kPush},
                   {"wildcard_102_9008_Makefile", "lab: *.c"}}),
      "named#101 lab:.config+Makefile+part-1.c+part-2.c+util.c\nwildcard#102 lab:Makefile+part-1.c+part-2.c");
  EXPECT_EQ(findingsFor({{"part-1.c", "part-2.c"}},
                        {{"a_101_9001_part-1.c", kFirst}, {"a_101_9002_part-2.c", kPush}}),
            "a#101 lab:part-1.c+part-2.c");
}

TEST(WantedFiles, MavensLayoutGivesItsMainSources) {
  const Files library{{"a/src/main/java/Map.java", "class Map {}"},
                      {"a/src/main/java/FullException.java", "class FullException {}"},
                      {"a/src/test/java/MapTest.java", "class MapTest { Map map; void main() {} }"},
                      {"a/build/generated/Map.java", "class Map { int old; }"}};
  EXPECT_EQ(findingsFor({{"Map.java"}}, library), "a lab:FullException.java+Map.java");
  EXPECT_EQ(findingsFor({}, library), "a lab:FullException.java+Map.java");
}

TEST(WantedFiles, HelpersComeAlongInEveryLanguage) {
  const std::vector<Files> programs{
      {{"app.js", "const {f} = require('./my-util');\nimport g from \"./lib/g.mjs\"\nrequire('./more')"},
       {"my-util.js", "1"},
       {"lib/g.mjs", "1"},
       {"more/index.js", "1"}},
      {{"app.rb", "require_relative 'lib/util'"}, {"lib/util.rb", "1"}},
      {{"app.php", "<?php require_once __DIR__ . '/util.php';"}, {"util.php", "1"}},
      {{"app.go", "package main\nfunc main() { s.Push(Most) }"},
       {"push.go", "package main\nfunc (s *S) Push(n int) {}"},
       {"most.go", "package main\nconst (\nMost = 1\n)"}},
      {{"App.cs", "class App { static void Main() { new Grid(); } }"}, {"Models/Grid.cs", "class Grid {}"}},
      {{"App.kt", "fun main() = twice(2)"}, {"Util.kt", "fun twice(n: Int) = n"}},
      {{"app.ml", "let () = Util.run ()"}, {"util.ml", "let run () = ()"}},
      {{"app.pas", "program app; uses Util; begin end."}, {"util.pas", "unit util;"}},
      {{"app.rs", "mod util;\nmod grid;"}, {"util.rs", "1"}, {"grid/mod.rs", "1"}},
      {{"App.hs", "import Data.Grid"}, {"Data/Grid.hs", "module Data.Grid where"}}};
  for (const Files& program : programs) {
    Files files;
    std::vector<std::string> names;
    for (const auto& [name, text] : program) {
      files["a/" + name] = text;
      names.push_back(name);
    }
    EXPECT_EQ(findingsFor({}, files), "a lab:" + joined(names, "+"));
  }
}

}  // namespace
}  // namespace judge::intake
