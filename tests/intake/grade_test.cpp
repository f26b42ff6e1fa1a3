#include "base/encoding.hpp"
#include "base/text.hpp"
#include "intake/findings.hpp"

namespace judge::intake {
namespace {

/// The class's marks, such as "correct:AC".
std::string marksIn(const Course& course) {
  std::vector<std::string> marks;
  const std::vector<std::string> words =
      splitWords(replaced(replaced(course.read("results/summary.json"), "\"", " "), ",", " "));
  std::string student;
  for (std::size_t i = 0; i + 2 < words.size(); ++i) {
    if (words[i] == "student") student = words[i + 2];
    if (words[i] == "verdict") marks.push_back(student + ":" + words[i + 2]);
  }
  return joined(marks, " ");
}

TEST(GradeDownload, GradesTheZipAsItCame) {
  const Course course;
  course.addSumProblem();
  const std::string backslashComment = replaced(sumProgram(), "  printf", "  // 成功\n  printf");
  const std::string project = packed({{"Sum/Sum.sln", ""},
                                      {"Sum/include/add.h", "#include \"../src/add.c\"\n"},
                                      {"Sum/src/add.c", "int add(int a, int b) { return a + b; }\n"},
                                      {"Sum/src/main.c", "#include \"add.h\"\n" + sumProgram("add(a, b)")}});
  course.write(
      {{"judge.yaml", "aliases:\n  sum: [加法]\n"},
       {"roster.csv", "name\nabsent\nbig5\ncut\nproject\nutf16\nwrong\n"},
       {"download.zip",
        packed({{"big5_11_901_加法.c", encodeText(replaced(backslashComment, "\n", "\r\n"), {"Big5"})},
                {"cut_12_902_sum.zip", project.substr(0, 100)},
                {"project_13_903_work.zip", project},
                {"utf16_LATE_14_904_SUM-1.C", encodeText(sumProgram(), {"UTF-16LE", true})},
                {"wrong_15_905_sum.c", sumProgram("a - b")}})}});

  const CommandResult dry = course.judge({"grade", "download.zip", "--roster", "roster.csv", "--dry-run"});
  EXPECT_EQ(dry.exitCode, 0) << dry.err;
  EXPECT_THAT(dry.out, HasSubstr("project_13_903_work.zip/Sum/src/main.c and 2 more files"));
  EXPECT_THAT(dry.out, HasSubstr("6 students, 4 submissions, 1 undecided, 1 unmatched"));
  EXPECT_FALSE(fs::exists(course / "results"));

  const CommandResult graded = course.judge({"grade", "download.zip", "--roster", "roster.csv"});
  EXPECT_EQ(graded.exitCode, 3) << graded.err;
  EXPECT_EQ(marksIn(course), "absent:MISSING big5:AC cut:JE project:AC utf16:AC wrong:WA");
  EXPECT_THAT(graded.out + graded.err, HasSubstr("cut_12_902_sum.zip: damaged"));
}

TEST(GradeFolder, AnUnknownEncodingStopsOnlyTheWorkThatDependsOnIt) {
  const Course course;
  course.addSumProblem();
  course.write({{"class/comment/sum.c", replaced(sumProgram(), "  printf", "  // \x95\\\n  printf")},
                {"class/string/sum.c", sumProgram("a + b + sizeof \"\xe9\" - 3")}});
  const CommandResult graded = course.judge({"grade", "class"});
  EXPECT_EQ(marksIn(course), "comment:AC string:JE");
  EXPECT_THAT(graded.out + graded.err,
              testing::AllOf(HasSubstr("sum.c: is not Unicode"), HasSubstr("encoding:")));
  course.judge({"grade", "class", "--encoding", "windows-1252"});
  EXPECT_EQ(marksIn(course), "comment:AC string:AC");
}

TEST(GradeFolder, TakesNeitherTheProblemsNorTheResultsForAStudent) {
  const Course course;
  course.addSumProblem();
  course.write({{"correct/sum.c", sumProgram()}, {"marks/notes.txt", ""}});
  EXPECT_THAT(course.judge({"grade", ".", "--out", "marks/", "--dry-run"}).out,
              HasSubstr("1 student, 1 submission, 0 undecided, 0 unmatched"));
}

/// Valid as C and as C++, and right only if each stand-in works.
const std::string kWindowsProgram = R"(#include "stdafx.h"
#include <conio.h>
#include <Windows.h>
#include "SUB\Plus.h"
void main() {
  char line[40], word[40], text[40], *rest, sign;
  __int64 a, b;
  SetConsoleOutputCP(CP_UTF8);
  _getch();
  scanf_s("%[^] ]%*c", word, 40);
  if (!gets(line) || gets(text) || __LINE__ != 11) return;
  sprintf_s(text, 40, "%s + %% %s", word, line);
  if (sscanf_s(text, "%I64d %c %% %I64d", &a, &sign, 1, &b) != 3 || sign != '+') return;
  strcpy_s(text, 40, itoa(-26, word, 10));
  strcat_s(text, 40, strupr(itoa(26, word, 16)));
  if (strcmp(strtok_s(strrev(text), "-", &rest), "A162") || stricmp("a", "A")) return;
#ifdef __cplusplus
  strcpy_s(text, "%d");
  sprintf_s(word, text, 7);
  if (strcmp(word, "7")) return;
#endif
  printf_s("%I64d\n", PLUS(a, b));
  Sleep(5000);
  system("pause");
  return;
}
)";

TEST(GradeHabits, StrictNamesThemAndLenientMakesThemWork) {
  const Course course;
  course.addSumProblem();
  const std::string header = "#define PLUS(a, b) (a + b)\n";
  course.write(
      {{"submissions/c/sum/main.c", kWindowsProgram},
       {"submissions/c/sum/sub/plus.h", header},
       {"submissions/cpp/sum/main.cpp", kWindowsProgram},
       {"submissions/cpp/sum/sub/plus.h", header},
       {"submissions/old-project/sum/stdafx.h", "#include \"targetver.h\"\n#include <tchar.h>\n"},
       {"submissions/old-project/sum/targetver.h", "#include <SDKDDKVer.h>\n"},
       {"submissions/old-project/sum/stdafx.c", "#include \"stdafx.h\"\n"},
       {"submissions/old-project/sum/sum.c",
        "#include \"stdafx.h\"\n" + replaced(sumProgram(), "main(void)", "_tmain(int argc, _TCHAR* argv[])")},
       {"submissions/pasted/sum.c", replaced(sumProgram(), "\"%d %d\"", "“%d %d”")},
       {"submissions/pauses/sum.c",
        "#include <stdlib.h>\n" +
            replaced(sumProgram(), "return 0;", "system(\"pause\"); return system(\"PAUSE\");")}});
  EXPECT_EQ(course.judge({"grade"}).exitCode, 0);
  EXPECT_EQ(marksIn(course), "c:CE cpp:CE old-project:CE pasted:CE pauses:AC");
  EXPECT_THAT(course.read("results/verdicts/c/sum.json"), HasSubstr("write scanf, without the buffer sizes"));
  EXPECT_THAT(course.read("results/verdicts/c/sum.json"), Not(HasSubstr("\"adapted\":true")));

  course.write({{"judge.yaml", "habits: lenient\n"}});
  EXPECT_EQ(course.judge({"grade"}).exitCode, 0);
  EXPECT_EQ(marksIn(course), "c:AC cpp:AC old-project:AC pasted:CE pauses:AC")
      << course.read("results/verdicts/cpp/sum.json");
  EXPECT_THAT(course.read("results/verdicts/c/sum.json"), HasSubstr("\"adapted\":true"));
  EXPECT_THAT(course.read("results/verdicts/pasted/sum.json"), HasSubstr("“ is a typographic quote"));
}

}  // namespace
}  // namespace judge::intake
