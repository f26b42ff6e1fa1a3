#include "source/diagnostics.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "support/support.hpp"

namespace judge::source {
namespace {

/// Such as "E a.c:3 expected ';'", with the first letter of each level.
std::string diagnosticsText(const std::string& said) {
  std::vector<std::string> found;
  for (const auto& [level, place, message, text] : diagnosticsIn(said))
    found.push_back(fmt::format("{} {}:{} {}", "EWNO"[level], place.file, place.line, message));
  return joined(found, " | ");
}

TEST(Diagnostics, AreReadFromEachCompiler) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a.c: In function 'main':\na.c:2:5: warning: unused\n    2 | puts(\"error: x\");\n"
       "a.c:1:1: note: here\nmy dir/a:b.c:3:1: fatal error: x.h: No such file\n",
       "W a.c:2 unused | N a.c:1 here | E my dir/a:b.c:3 x.h: No such file"},
      {"In file included from a.c:1:\n/usr/include/b.h:9:2: error: no\n",
       "O a.c:1  | E /usr/include/b.h:9 no"},
      {"/usr/bin/ld: /box/a.c:4: undefined reference to `f'\ncollect2: error: ld returned 1 exit status\n",
       "O /box/a.c:4 undefined reference to `f' | E :0 ld returned 1 exit status"},
      {"A.java:3: error: cannot find symbol\n  symbol: x\n1 error\n", "E A.java:3 cannot find symbol"},
      {"a.py:1: SyntaxWarning: is\n  File \"a.py\", line 2\n    x =\n       ^\nSyntaxError: invalid syntax\n",
       "W a.py:1 is | E a.py:2 invalid syntax"},
      {"error[E0425]: cannot find `x`\n --> a.rs:2:5\nerror: aborting\n",
       "E a.rs:2 cannot find `x` | E :0 aborting"},
      {"./a.go:3:2: undefined: x\n", "O ./a.go:3 undefined: x"},
      {"a.c:99999999999: error: far\n", "E :0 far"}};
  for (const auto& [said, expected] : cases) EXPECT_EQ(diagnosticsText(said), expected);
}

TEST(Diagnostics, QuoteOnlyTheLinesDirectlyUnderThem) {
  EXPECT_EQ(firstErrorIn("a.c:1:1: error: no\n  1 | x\ntest.c: In function 'f':\n  2 | secret\n").text,
            "a.c:1:1: error: no\n  1 | x\n");
  EXPECT_EQ(firstErrorIn("a.c:1:1: warning: no\n").text, "");
}

TEST(Diagnostics, NameWhatEachLinkerMissesOrFindsTwice) {
  std::vector<std::string> found;
  for (const auto& [isMissing, symbol] :
       linkErrorsIn("a.c:(.text+0x5): undefined reference to `f(int)'\n"
                    "ld: b.o: multiple definition of `g'; a.o: first defined here\n"
                    "ld.lld: error: undefined symbol: A::h()\n>>> referenced by a.o\nld.lld: error: "
                    "duplicate symbol: main\n"))
    found.push_back((isMissing ? "-" : "+") + symbol);
  EXPECT_EQ(joined(found, " "), "-f(int) +g -A::h() +main");
}

TEST(Diagnostics, MeanTheFileThatSharesMostOfThePath) {
  const SourceFiles files{{"a.c"}, {"lib/a.c"}, {"stdio.h"}};
  EXPECT_EQ(fileMeantBy("./a.c", files), &files[0]);
  EXPECT_EQ(fileMeantBy("/box/work/lib/a.c", files), &files[1]);
  for (const char* other : {"/usr/include/stdio.h", "data.c", ""})
    EXPECT_EQ(fileMeantBy(other, files), nullptr);
}

}  // namespace
}  // namespace judge::source
