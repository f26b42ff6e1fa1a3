#include "source/uses.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "support/support.hpp"

namespace judge::source {
namespace {

struct UseCase {
  const char* file;
  const char* text;
  const char* forbidden;
  const char* lines;
};

std::string linesOf(const std::vector<Use>& uses) {
  std::string lines;
  for (const Use& use : uses) lines += fmt::format("{} ", use.line);
  return std::string(trimmed(lines));
}

TEST(Uses, OfNames) {
  const std::vector<UseCase> cases{
      {"a.c", "/* qsort */ // qsort\nputs(\"qsort\"); my_qsort(); qsort_r();", "qsort", ""},
      {"a.c", "f();\nqsort(a); qsort(b);\n#define S qsort\ngoto end;", "qsort goto", "2 3 4"},
      {"a.c", "#if 0\n#if X\nqsort();\n#endif\nqsort();\n#else\nqsort();\n#endif", "qsort", "7"},
      {"a.c", "#define _WIN32\n#ifdef _WIN32\nqsort();\n#endif", "qsort", "3"},
      {"a.c", "#if 0\n#iffy\n#endif\nqsort();", "qsort", "4"},
      {"a.c", "#if 0\n#elifndef X\nqsort();\n#else 0\nqsort();\n#endif", "qsort", "3 5"},
      {"a.c", "#include <sort>\n", "sort", ""},
      {"a.cpp", "std::sort(a);\nsort(a);\nlist.sort();\nmy::sort(a);\nstd::ranges::sort(a);", "std::sort",
       "1 2 5"},
      {"a.cpp", "void sort(int* a) {}\nint main() { sort(a);\nstd::sort(a); }", "std::sort", "3"},
      {"a.cpp", "std::vector<int> v;\nR\"(vector)\";\nv.sort();", "vector sort", "1 3"},
      {"a.py", "'''sorted'''\n# sorted\nf'{sorted(a)}'\nf'sorted'\na.sort()", "sorted sort", "3 5"},
      {"a.py", "import os as o\no.system('')\nfrom os import system\nsystem = 1", "os.system", "2 3"},
      {"a.py", "from math import *\nsqrt(2)\nx.sqrt()", "math.sqrt", "2"},
      {"A.java", "Arrays.sort(a);\nlist.sort(c);\njava.util.Arrays.sort(a);\nf(Arrays::sort);",
       "java.util.Arrays.sort", "1 3 4"}};
  for (const auto& [file, text, forbidden, lines] : cases) {
    EXPECT_EQ(linesOf(usesAmong({{file, text}}, splitWords(forbidden), {})), lines) << text;
  }
  EXPECT_EQ(linesOf(usesAmong({{"a.c", "#include \"b.inc\""}, {"b.inc", "\nqsort();"}, {"c.txt", "qsort"}},
                              {"qsort"}, {})),
            "2");
}

TEST(Uses, OfHeadersAndModules) {
  const std::vector<UseCase> cases{
      {"a.cpp", "// #include <algorithm>\nint algorithm;\n# include <algorithm>", "algorithm", "3"},
      {"a.cpp", "#include <bits/stdc++.h>", "algorithm", "1"},
      {"a.cpp", "#include <cstring>\n#include <string>\n#include \"string.h\"", "string.h", "1 3"},
      {"a.py", "re = 1\nimport sys, re as r\nfrom re import compile\nimport regex\nfrom x import re", "re",
       "2 3"},
      {"a.py", "if x: import os.path\nfrom os import path\nimport os", "os.path", "1 2"},
      {"A.java", "import java.util.*;\nScanner in;\nArrays.sort(a);", "java.util.Arrays", "3"},
      {"A.java", "import java.util.List;\nimport java.io.*;", "java.util", "1"}};
  for (const auto& [file, text, forbidden, lines] : cases) {
    EXPECT_EQ(linesOf(usesAmong({{file, text}}, {}, splitWords(forbidden))), lines) << text;
  }
}

}  // namespace
}  // namespace judge::source
