#include "source/habits.hpp"

#include "base/text.hpp"
#include "support/support.hpp"

namespace judge::source {
namespace {

/// Such as "gets:2 void main:3".
std::string habitsIn(SourceFiles files, const std::string& language = "cpp") {
  const SourceFiles before = files;
  std::vector<std::string> found;
  for (const Annotation& habit : treatHabits(files, language, false)) {
    found.push_back(habit.name + ":" + std::to_string(habit.place.line));
    EXPECT_FALSE(habit.adapted);
  }
  EXPECT_EQ(files, before);
  return joined(found, " ");
}

TEST(Habits, StrictNamesEachWithItsLineAndChangesNothing) {
  EXPECT_EQ(
      habitsIn(
          {{"a.cpp",
            "#include \"stdafx.h\"\n#include <conio.h>\n # include<Windows.h>\nvoid main() {\n"
            "scanf_s(\"\");\ngets (s);\nprintf(\"%5I64d\");\nputs(“a”);\nx = 1；\n\u00a0y = 1 – 2;\n}"}}),
      "stdafx.h:1 conio.h:2 windows.h:3 void main:4 scanf_s:5 gets:6 %I64d:7 typographic quotes:8 "
      "full-width punctuation:9 no-break space:10 typographic dash:10");
  EXPECT_EQ(habitsIn({{"a.py", "# “a”\nx = '''\n（'''\nprint（x)"}}, "python3"), "full-width punctuation:4");
  EXPECT_EQ(habitsIn({{"A.java", "void main() {\ngets(‘a’); }"}}, "java"), "typographic quotes:2");
  EXPECT_EQ(habitsIn({{"a.cpp", "\n#include \"Util.h\""}, {"util.h", ""}}), "include path:2");
}

TEST(Habits, WhatOnlyLooksLikeOneIsNone) {
  for (const std::string text :
       {"// gets(s) “a”\n/* void main() ， */", "puts(\"gets(s)，\\\" scanf_s\");",
        "auto s = R\"x(\")\n“a”)x\";", "int n = 1'000; char q = '\"'; puts(\"，\");",
        "fgets(s); in.gets(s); targets(s); puts(\"%%I64d\");", "#define scanf_s scanf\nscanf_s(\"\");",
        "char* gets(char* s) { return s; }", "typedef long long __int64;",
        "#ifdef _WIN32\n#include <windows.h>\n#endif", "#ifndef _WIN32\n#else\n#include <conio.h>\n#endif",
        "#if defined(_MSC_VER) || defined(WIN32)\n#if X\n#endif\nscanf_s();\n#endif", "#if 0\n“a”\n#endif",
        "int 迷宫; system(\"pause\");"}) {
    EXPECT_EQ(habitsIn({{"a.cpp", text}}), "") << text;
  }
  EXPECT_EQ(habitsIn({{"a.cpp", "#include \"stdafx.h\""}, {"stdafx.h", ""}}), "");
  EXPECT_EQ(habitsIn({{"a.cpp", "#ifdef _WIN32\n#else\nstd::gets(s);\n#endif"}}), "gets:3");
}

TEST(Habits, LenientGivesOnlyMainsReturnsAValue) {
  SourceFiles files{
      {"a.cpp", "void f() { return; }\nvoid main() { [&]() { return; }(); return; }\nvoid g() { return; }"}};
  EXPECT_TRUE(treatHabits(files, "cpp", true).at(0).adapted);
  EXPECT_EQ(files[0].text,
            "void f() { return; }\nint main() { [&]() { return; }(); return 0; }\nvoid g() { return; }");
}

}  // namespace
}  // namespace judge::source
