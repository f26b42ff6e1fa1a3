#include "base/text.hpp"
#include "intake/findings.hpp"

namespace judge::intake {
namespace {

/// The cases hold one student's files. The findings are that student's answers, and then the unmatched paths.
void expectAnswers(const std::vector<ClassCase>& cases) {
  for (const ClassCase& each : cases) {
    Files files{{"b/README", ""}, {"b/" + splitWords(replaced(each.problems, "=", " "))[0] + ".c", kFirst}};
    for (const auto& [name, content] : each.files) files["a/" + name] = content;
    const TempFolder folder;
    writeClass(folder.path(), files);
    std::vector<std::string> lines =
        splitLines(findingsIn(readClass(folder.path(), rulesFor(each.problems))));
    lines.erase(lines.begin() + 1);
    EXPECT_EQ(trimmed(replaced(joined(lines, " "), "!a/", "!").substr(1)), each.findings) << each.what;
  }
}

TEST(Matching, Names) {
  const std::string problems = "gridpath=迷宫 sum=A sum2 lab1.2=2";
  const std::vector<std::pair<std::string, std::string>> names{{"GridPath.c", "gridpath"},
                                                               {"grid_path.c", "gridpath"},
                                                               {"Grid Path (2).c", "gridpath"},
                                                               {"gridpath-7.c", "gridpath"},
                                                               {"my_gridpath_v2.c", "gridpath"},
                                                               {"2025001学生迷宫.c", "gridpath"},
                                                               {"ＳＵＭ.c", "sum"},
                                                               {"a.c", "sum"},
                                                               {"problemA.c", "sum"},
                                                               {"sum (2).c", "sum"},
                                                               {"sum2.c", "sum2"},
                                                               {"sum_02.c", "sum2"},
                                                               {"Lab01_2.c", "lab1.2"},
                                                               {"第2题.c", "lab1.2"},
                                                               {"lab12.c", ""},
                                                               {"a_star.c", ""},
                                                               {"summary.c", ""},
                                                               {"main-2.c", ""}};
  for (const auto& [name, problem] : names) {
    expectAnswers({{name, problems, {{name, kFirst}}, (problem.empty() ? "!" : problem + ":").append(name)}});
  }
  expectAnswers(
      {{"extensions", "sum max", {{"SUM.CPP", kFirst}, {"max.c.txt", kFirst}}, "max:max.c sum:SUM.CPP"},
       {"the only problem", "sum", {{"Untitled1.c", kFirst}}, "sum:Untitled1.c"},
       {"an unknown language", "sum", {{"sum.rs", kFirst}}, "!sum.rs"}});
}

TEST(Matching, OneOfSeveralCounts) {
  expectAnswers({
      {"the latest",
       "sum",
       {{"sum.c", kFirst}, {"sum (2).c", kSecond}, {"sum (10).c", kSecond}},
       "sum:sum (10).c !sum (2).c !sum.c"},
      {"the latest folder", "sum", {{"sum/a.c", kFirst}, {"sum-1/a.c", kSecond}}, "sum:a.c !sum/a.c"},
      {"the named one",
       "sum",
       {{"sum.c", kFirst}, {"scratch.c", kSecond}, {"sum_test.c", kSecond}},
       "sum:sum.c !scratch.c !sum_test.c"},
      {"no backup", "sum", {{"sum.c", kFirst}, {"old/sum.c", kSecond}}, "sum:sum.c !old/sum.c"},
      {"no tool", "sum max", {{"sum/a.c", kFirst}, {"sum/gen.py", ""}}, "sum:a.c !sum/gen.py"},
      {"not the editor's main",
       "sum max",
       {{"sum/sum.c", kFirst}, {"sum/main.c", kSecond}},
       "sum:sum.c !sum/main.c"},
      {"a copy changes nothing",
       "sum",
       {{"sum.c", kFirst}, {"sum.zip", packed({{"sum.c", kFirst}})}},
       "sum:sum.c !sum.zip/sum.c"},
      {"both in one's folder",
       "sum max",
       {{"sum/sum.c", kFirst}, {"sum/max.c", kSecond}},
       "max:max.c sum:sum.c"},
  });
}

TEST(Matching, NeverGuesses) {
  expectAnswers({
      {"two languages",
       "sum max",
       {{"sum.c", kFirst}, {"sum.py", ""}, {"max.c", kFirst}},
       "max:max.c sum:? !sum.c !sum.py"},
      {"a version", "sum", {{"sum.c", kFirst}, {"sum_final.c", kSecond}}, "sum:? !sum.c !sum_final.c"},
      {"a file and a folder",
       "sum",
       {{"sum.c", kFirst}, {"sum/main.c", kSecond}},
       "sum:? !sum.c !sum/main.c"},
      {"no name", "sum", {{"ex-1.c", kFirst}, {"ex-2.c", kSecond}}, "sum:? !ex-1.c !ex-2.c"},
      {"two problems in a name", "sum max", {{"sum_and_max.c", kFirst}}, "max:? sum:? !sum_and_max.c"},
      {"a suffix or a number", "sum sum2", {{"sum-2.c", kFirst}}, "sum:? sum2:? !sum-2.c"},
      {"one alias for two", "sum=maze max=maze", {{"maze.c", kFirst}}, "max:? sum:? !maze.c"},
      {"a copied project",
       "sum max",
       {{"sum/sum.c", kFirst}, {"max/sum.c", kSecond}},
       "max:? sum:sum.c !max/sum.c"},
      {"the named file is empty", "sum", {{"sum.c", ""}, {"main.c", kFirst}}, "sum:? !main.c !sum.c"},
      {"the editor's main.py",
       "sum",
       {{"sum/main.py", "1"}, {"sum/work.py", "2"}},
       "sum:? !sum/main.py !sum/work.py"},
      {"a project called test",
       "sum",
       {{"test/sum.c", kFirst}, {"hello.c", kSecond}},
       "sum:? !hello.c !test/sum.c"},
  });
}

TEST(Matching, GathersTheFilesOfAProgram) {
  const std::string calls = "#include \"util.h\"\nint main() { return add(); }\n";
  const std::string adds = "int add() { return 0; }\n";
  expectAnswers({
      {"a shared helper",
       "sum max",
       {{"sum.c", calls},
        {"max.c", calls},
        {"util.h", "int add();"},
        {"impl.c", adds},
        {"notes.c", "broken"}},
       "max:impl.c+max.c+util.h sum:impl.c+sum.c+util.h !notes.c"},
      {"named by a part", "sum max", {{"main.c", calls}, {"sum.c", adds}}, "sum:main.c+sum.c"},
      {"each its own helper",
       "sum max",
       {{"sum/a.c", calls}, {"sum/util.c", adds}, {"max/b.c", calls}, {"max/other.c", adds}},
       "max:b.c+other.c sum:a.c+util.c"},
      {"a variable",
       "sum",
       {{"a.cpp", "extern int n;\n" + kFirst}, {"data.c", "int n = 1;"}},
       "sum:a.cpp+data.c"},
      {"an included table",
       "sum",
       {{"a.c", "#include \"t.txt\"\n" + kFirst}, {"t.txt", ""}, {"in.txt", ""}},
       "sum:a.c+t.txt !in.txt"},
      {"a real program called test", "sum", {{"test.c", calls}, {"util.c", adds}}, "sum:test.c+util.c"},
      {"a folder with no main", "sum max", {{"sum/a.c", adds}, {"sum/b.c", ""}}, "sum:a.c+b.c"},
      {"main in a comment", "sum", {{"a.c", calls}, {"b.c", "// int main() {}\n" + adds}}, "sum:a.c+b.c"},
      {"Python",
       "sum add",
       {{"sum.py", "from operator import add\nfrom lib import grid\n"}, {"add.py", ""}, {"lib/grid.py", ""}},
       "add:add.py sum:lib/grid.py+sum.py"},
      {"Python's main", "sum max", {{"sum/main.py", "import sum"}, {"sum/sum.py", ""}}, "sum:main.py+sum.py"},
      {"Java with a main for trying out",
       "sum",
       {{"App.java", "class App { static void main() { new Grid(); } }"},
        {"Grid.java", "class Grid { static void main() {} }"}},
       "sum:App.java+Grid.java"},
  });
}

TEST(Matching, LeavesOutNoPartOfAProgram) {
  const std::string adds = "int add() { return 0; }\n";
  expectAnswers({
      {"a main for trying out",
       "sum",
       {{"sum.c", "int add();\nint main() { return 1 ? add() : 0; }"},
        {"lib.c", adds + "#ifdef TRY\n" + kFirst + "#endif"}},
       "sum:lib.c+sum.c"},
      {"operators, in a project called test",
       "sum",
       {{"test/a.cpp", "#include \"a.h\"\n" + kFirst},
        {"test/a.h", ""},
        {"test/plus.cpp", "#include \"a.h\""}},
       "sum:a.cpp+a.h+plus.cpp"},
      {"Python, in a project called test",
       "sum",
       {{"test/a.py", "import os; import b"}, {"test/b.py", ""}},
       "sum:a.py+b.py"},
      {"a Python program called test",
       "sum",
       {{"test.py", "import b"}, {"b.py", ""}},
       "sum:? !b.py !test.py"},
  });
}

TEST(Matching, OneAnswerDoesNotSpoilAnother) {
  expectAnswers({
      {"a mistyped main",
       "sum max",
       {{"sum.cpp", "#include \"all.h\"\nint main() { swap(a, b); }"},
        {"max.cpp", "#include \"all.h\"\nvoid swap() {}\nint mian() {}"},
        {"all.h", ""}},
       "max:all.h+max.cpp sum:all.h+sum.cpp"},
      {"a function of the library",
       "sum",
       {{"sum.c", "int main() { abs(1); }"}, {"notes.c", "int abs() { broken"}},
       "sum:sum.c !notes.c"},
      {"a class of the library",
       "sum max",
       {{"Sum.java", "class Main { void main() { new Stack(); } }"},
        {"Max.java", "class Main { void main() {} } class Stack {}"}},
       "max:Max.java sum:Sum.java"},
      {"the same in folders",
       "sum max",
       {{"sum/a.py", "import queue"}, {"max/a.py", "import queue"}, {"max/queue.py", ""}},
       "max:a.py+queue.py sum:a.py"},
      {"a variable called mod",
       "sum max",
       {{"max.py", "mod = 7\nx % mod + sum(a)"}, {"sum.py", ""}},
       "max:max.py sum:sum.py"},
  });
}

TEST(Matching, PassesOverTheClutterOfEditors) {
  expectAnswers({
      {"Visual Studio",
       "sum max",
       {{"Sum/Sum.sln", ""},
        {"Sum/.vs/Sum/v17/.suo", ""},
        {"Sum/Sum/Sum.vcxproj", ""},
        {"Sum/Sum/Sum.vcxproj.filters", ""},
        {"Sum/Sum/源.cpp", kFirst},
        {"Sum/Sum/x64/Debug/Sum.tlog/CL.read.1.tlog", ""},
        {"Sum/x64/Debug/Sum.exe", ""}},
       "sum:源.cpp"},
      {"Code::Blocks",
       "sum",
       {{"sum.cbp", ""}, {"sum.depend", ""}, {"obj/Debug/main.o", ""}, {"main.c", kFirst}},
       "sum:main.c"},
      {"Dev-C++",
       "sum",
       {{"sum.dev", ""}, {"sum.layout", ""}, {"Makefile.win", ""}, {"main.c", kFirst}},
       "sum:main.c"},
      {"CMake",
       "sum",
       {{"build/CMakeFiles/id.c", kSecond}, {"sum", "\177ELF"}, {"main.c~", ""}, {"main.c", kFirst}},
       "sum:main.c"},
      {"the project without its source",
       "sum max",
       {{"sum.c", kFirst}, {"sum.exe", ""}, {"max.sln", ""}},
       "sum:sum.c !max.sln"},
  });
}

TEST(Matching, PassesOverScratchFilesAndVirtualEnvironments) {
  expectAnswers({
      {"Code Runner", "sum", {{"sum/main.c", kFirst}, {"sum/tempCodeRunnerFile.c", "a +"}}, "sum:main.c"},
      {"Code Runner's copy", "sum", {{"a.py", "1"}, {"tempCodeRunnerFile.py", "2"}}, "sum:a.py"},
      {"a hidden source", "sum", {{"a.py", "1"}, {".sum.py", "2"}}, "sum:a.py"},
      {"any name",
       "sum",
       {{"sum/main.py", "1"},
        {"sum/env/pyvenv.cfg", ""},
        {"sum/env/bin/tool.py", ""},
        {"sum/py311/Scripts/activate.bat", ""},
        {"sum/py311/Lib/os.py", ""},
        {"sum/conda/conda-meta/history", ""},
        {"sum/conda/cwp.py", ""}},
       "sum:main.py"},
      {"in the project's own folder",
       "sum",
       {{"sum/main.py", "import lib.own"},
        {"sum/pyvenv.cfg", ""},
        {"sum/bin/tool.py", ""},
        {"sum/lib/own.py", ""},
        {"sum/lib/python3.11/site-packages/six.py", ""}},
       "sum:lib/own.py+main.py"},
  });
}

TEST(Matching, NoStudentIsTakenForClutter) {
  expectFindings(
      {{"by name",
        "sum",
        {{"venv/sum.c", kFirst}, {"ipch/sum.c", kFirst}, {"env/pyvenv.cfg", ""}, {"env/bin/x.py", ""}},
        "ipch sum:sum.c\nvenv sum:sum.c"},
       {"by hidden work",
        "sum",
        {{"a/.sum.c", kFirst}, {"a/._sum.c", ""}, {"b/.c", kFirst}, {"c/.gitkeep", ""}},
        "a sum:.sum.c\nb sum:main.c\nc"}});
}

TEST(Matching, AFaultyArchiveHoldsBackOnlyWhatItMayHide) {
  std::string nested = packed({{"sum.c", kFirst}});
  for (int depth = 1; depth < 4; ++depth) nested = packed({{"in.zip", nested}});
  std::multimap<std::string, std::string> crowd;
  for (int i = 0; i <= 10'000; ++i) crowd.emplace(std::to_string(i), "");
  expectAnswers({
      {"damaged", "sum max", {{"sum.c", kFirst}, {"rest.zip", "cut"}}, "max:? sum:sum.c !rest.zip"},
      {"named", "sum max", {{"max.rar", "cut"}}, "max:? !max.rar"},
      {"encrypted",
       "sum max",
       {{"w.zip", packed({{"sum.c", kFirst}}, Packing::ZipWithPassword)}},
       "sum:? !w.zip/sum.c"},
      {"a lost header",
       "sum",
       {{"w.zip", packed({{"sum.c", kFirst}, {"a.h", "1"}, {"a.h", "2"}})}},
       "sum:? !w.zip/a.h !w.zip/sum.c"},
      {"an entry that leads out",
       "sum",
       {{"w.zip", packed({{"../../sum.c", kFirst}})}},
       "sum:? !w.zip/sum.c"},
      {"four deep", "sum", {{"w.zip", nested}}, "sum:sum.c"},
      {"five deep",
       "sum",
       {{"w.zip", packed({{"in.zip", nested}})}},
       "sum:? !w.zip/in.zip/in.zip/in.zip/in.zip"},
      {"too many files", "sum", {{"w.tgz", packed(crowd, Packing::TarGz)}}, "sum:? !w.tgz"},
  });
}

TEST(Matching, ALongListOfLeftoversIsCounted) {
  const TempFolder folder;
  for (int i = 10; i < 35; ++i) writeFile(folder.path() / "a" / (std::to_string(i) + ".in"), "");
  const Class found = readClass(folder.path(), rulesFor("sum"));
  ASSERT_EQ(found.unmatched.size(), 10);
  EXPECT_THAT(found.unmatched.back().reason, HasSubstr("15 more files"));
}

}  // namespace
}  // namespace judge::intake
