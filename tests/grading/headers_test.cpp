#include "grading/submission.hpp"
#include "sandbox/isolation.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

TEST(LeadingHeaders, EndAtAnythingThatCouldChangeTheirMeaning) {
  const std::vector<std::pair<std::string, build::HeaderSet>> cases{
      {"// note\n/* a\n#include <set> */\n# include<queue> // why\r\n#include <map>\nint x;",
       {"map", "queue"}},
      {"#include <map>\n#define int long\n#include <set>\n", {"map"}},
      {"#define _CRT_SECURE_NO_WARNINGS 1\n#include <map>\n", {"map"}},
      {"#define _GLIBCXX_DEBUG\n#include <map>\n", {}},
      {"#pragma GCC optimize(3)\n#include <map>\n", {}},
      {"#if 0\n#include <map>\n#endif\n", {}},
      {"#include \"mine.h\"\n#include <map>\n", {}},
      {"#include <complex.h>\n#include <map>\n", {}},
      {"// goes on \\\n#include <map>\n", {}},
      {"// old line end\r#define map 1\n#include <map>\n", {}},
      {"#include <set> /*\n*/ #include <map>\n", {"set"}},
      {"#include <map>\n#include <bits/stdc++.h>\n", {"bits/stdc++.h"}}};
  for (const auto& [source, headers] : cases) EXPECT_EQ(build::leadingHeaders(source), headers) << source;
}

TEST(HeaderSets, AreBuiltOnlyWhereTheyPay) {
  const build::HeaderSet all{"bits/stdc++.h"};
  EXPECT_THAT(build::setsWorthBuilding({all, all, all}, {}, 2), IsEmpty());
  EXPECT_THAT(build::setsWorthBuilding(std::vector(15, all), {}, 2), ElementsAre(all));
  EXPECT_THAT(build::setsWorthBuilding(std::vector(15, all), {all}, 2), IsEmpty());
  EXPECT_THAT(build::setsWorthBuilding(std::vector(15, all), {}, 16), IsEmpty());
  std::vector<build::HeaderSet> varied;
  for (const char* extra : {"map", "set", "vector", "string", "stack", "list", "deque", "tuple"}) {
    varied.push_back({"iostream", "queue", extra});
  }
  EXPECT_THAT(build::setsWorthBuilding(varied, {}, 2), ElementsAre(build::HeaderSet{"iostream", "queue"}));
}

TEST(Build, GivesTheProgramThatThePlainCommandGives) {
  const Course course;
  const std::string source = "#include <stdio.h>\nint main(void) { int unset; printf(\"%d\", unset); }";
  course.write({{"a.c", source}});
  runCommand({"gcc", "-O2", "a.c", "-lm"}, course.options());
  Workbench bench(loadSettings({}), {sandbox::chooseIsolation({})}, 1);
  const SourceFiles files{{"a.c", source}};
  const build::Program program =
      bench.builder.build({{files}, build::languageOf(files, bench.settings.languages)});
  EXPECT_TRUE(program.start.files.at(build::kProgramFile) == job::Blob::ofFile(course / "a.out"));
}

TEST(FastBuild, EndsAsThePlainCommandDoes) {
  Workbench bench(loadSettings({}), {sandbox::chooseIsolation({})}, 2);
  const build::Language& cpp = *build::languageOf({{"a.cpp", ""}}, bench.settings.languages);
  const build::Toolchain& toolchain = bench.builder.toolchain(cpp);
  const build::HeaderSet headers{"iostream", "queue"};
  bench.builder.headers().build(toolchain, headers);
  bench.builder.headers().build(toolchain, {"map"});
  job::Job probe;
  ASSERT_TRUE(bench.builder.headers().speedUp(probe, toolchain, headers));

  const std::string includes = "#include <queue>\n#include <iostream>\nusing namespace std;\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {includes + "int map[3]; int main() { cout << map[0]; }", "0"},
      {includes + "int main() { map<int, int> forgotten; }", "CE"},
      {"#define _GLIBCXX_ASSERTIONS\n" + includes + "int main() { queue<int>().pop(); }", "crash"},
      {"#include <cstdio>\nint link, write, index; int main() { printf(\"%d\", link + write + index); }",
       "0"},
      {"void missing(); void unused() { missing(); } int main() {}", "CE"}};
  bench.pool.forEach(cases.size(), [&](std::size_t index) {
    const build::Program program = bench.builder.build({{{{"a.cpp", cases[index].first}}}, &cpp});
    std::string result = "CE";
    if (program.compile.ok) {
      const job::Outcome outcome = bench.runner.run(program.job(job::JobKind::Submission, {}));
      result = outcome.succeeded() ? outcome.output.text() : "crash";
    }
    EXPECT_EQ(result, cases[index].second) << cases[index].first << program.compile.message;
  });
}

}  // namespace
}  // namespace judge::grading
