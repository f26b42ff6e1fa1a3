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
      {"#define N 5\n#include <map>\n", {"map"}},
      {"#define _GLIBCXX_DEBUG\n#include <map>\n", {}},
      {"#pragma GCC optimize(3)\n#include <map>\n", {}},
      {"#if 0\n#include <map>\n#endif\n", {}},
      {"#include \"mine.h\"\n#include <map>\n", {}},
      {"#include <complex.h>\n#include <map>\n", {}},
      {"// goes on \\\n#include <map>\n", {}},
      {"// old line end\rint map;\n#include <map>\n", {}},
      {"#include <set> /*\n*/ #include <map>\n", {"set"}},
      {"#include <map>\n#include <bits/stdc++.h>\n", {"bits/stdc++.h"}}};
  for (const auto& [source, headers] : cases)
    EXPECT_EQ(build::leadingIncludesOf("a.cpp", {{"a.cpp", source}}).headers, headers) << source;
}

TEST(LeadingHeaders, AreFollowedIntoTheProgramsOwnHeaders) {
  const std::vector<std::pair<std::string, build::HeaderSet>> cases{
      {"#ifndef OWN_H\n#define OWN_H\n#include <map>\n#endif\n", {"list", "map", "set"}},
      {"#pragma once\n#include <map>\nint f();\n", {"list", "map"}},
      {"#ifndef NULL\n#include <map>\n#endif\n", {"list"}},
      {"#include \"own.h\"\n#include <map>\n", {"list"}},
      {"#define set 1\n", {"list"}}};
  for (const auto& [own, headers] : cases) {
    const SourceFiles files{{"src/a.cpp", "#include <list>\n#include \"own.h\"\n#include <set>\n"},
                            {"src/own.h", own}};
    EXPECT_EQ(build::leadingIncludesOf("src/a.cpp", files).headers, headers) << own;
  }
  const SourceFiles defines{{"a.cpp", "#define E\n#define P (1)\n#define F(x, y) x/**/+y\n#include <map>\n"}};
  EXPECT_THAT(build::leadingIncludesOf("a.cpp", defines).macros, ElementsAre("E=", "P= (1)", "F(x,y)= x +y"));
}

TEST(HeaderSets, AreBuiltOnlyWhereEnoughProgramsGain) {
  const build::HeaderSet all{"bits/stdc++.h"};
  EXPECT_THAT(build::setsToPrecompile(std::vector(6, all), {}, 7), IsEmpty());
  EXPECT_THAT(build::setsToPrecompile(std::vector(7, all), {}, 7), ElementsAre(all));
  EXPECT_THAT(build::setsToPrecompile(std::vector(7, all), {all}, 7), IsEmpty());
  EXPECT_THAT(build::setsToPrecompile({{"cstdio"}, {}}, {}, 1), IsEmpty());
  EXPECT_THAT(build::setsToPrecompile({{"iostream", "map"}}, {{"iostream"}}, 1), IsEmpty());
}

TEST(HeaderSets, ServeProgramsThatIncludeMore) {
  std::vector<build::HeaderSet> varied;
  for (const char* extra : {"map", "set", "vector", "string", "stack", "list", "deque", "tuple"})
    varied.push_back({"iostream", "queue", extra});
  EXPECT_THAT(build::setsToPrecompile(varied, {}, 7), ElementsAre(build::HeaderSet{"iostream"}));
  varied.push_back({"iostream", "queue"});
  EXPECT_THAT(build::setsToPrecompile(varied, {}, 7), ElementsAre(build::HeaderSet{"iostream", "queue"}));
}

TEST(Build, GivesTheProgramThatThePlainCommandGives) {
  const Course course;
  const std::string source = "#include <stdio.h>\nint main(void) { int unset; printf(\"%d\", unset); }";
  course.write({{"a.c", source}});
  runCommand({"gcc", "-O2", "a.c", "-lm"}, course.options());
  ExecutionContext execution(loadSettings({}), {sandbox::chooseIsolation({})}, 1);
  const SourceFiles files{{"a.c", source}};
  const build::Program program =
      execution.builder.build({{files}, build::languageOf(files, execution.settings.languages)});
  EXPECT_TRUE(program.start.files.at(build::kProgramFile) == job::Blob::ofFile(course / "a.out"));
}

/// A fast and a plain workbench, for one language.
class BothWays {
 public:
  BothWays(const std::string& file, const std::string& config = "") {
    course_.write({{"judge.yaml", config}});
    for (const bool isFast : {true, false}) {
      benches_.push_back(std::make_unique<ExecutionContext>(
          loadSettings(course_ / "judge.yaml"),
          job::RunnerOptions{.isolation = sandbox::chooseIsolation({}), .fastBuild = isFast}, 1));
      languages_.push_back(build::languageOf({{file, ""}}, benches_.back()->settings.languages));
    }
  }

  build::Builder& builder() { return benches_[0]->builder; }
  build::FastBuild& fast() { return builder().fast(); }
  const build::Toolchain& tools() { return benches_[0]->builder.toolchain(*languages_[0]); }
  build::BuildRequest request(const SourceFiles& files, int way = 0) const {
    return {source::prepare(files, {languages_[way]->extensions}), languages_[way]};
  }

  /// Whether the fast way made it. Either way, the program and the messages must be the plain compiler's.
  bool buildsFast(const SourceFiles& files) {
    const build::Program quick = benches_[0]->builder.build(request(files));
    const build::Program plain = benches_[1]->builder.build(request(files, 1));
    EXPECT_EQ(quick.compile.ok, plain.compile.ok) << files[0].text;
    EXPECT_EQ(quick.compile.message, plain.compile.message);
    EXPECT_TRUE(quick.start.files == plain.start.files) << files[0].text;
    const auto outcome = fast().compile(tools(), request(files));
    return outcome && outcome->succeeded();
  }

 private:
  Course course_;
  std::vector<std::unique_ptr<ExecutionContext>> benches_;
  std::vector<const build::Language*> languages_;
};

TEST(FastBuild, GivesThePlainCompilersProgramOrItsMessage) {
  BothWays both("a.cpp");
  const std::string includes = "#include <cstdio>\n#include <stack>\n";
  const std::string body = "int main() { std::stack<int> s; return s.size(); }";
  EXPECT_FALSE(both.fast().compile(both.tools(), both.request({{"a.cpp", includes + body}})));
  both.fast().precompile(both.tools(), {"stack"});

  EXPECT_TRUE(
      both.buildsFast({{"a.cpp", "#define FOR(i, n) for (int i = 0; i < n; i++)\n" + includes + body}}));
  EXPECT_TRUE(both.buildsFast({{"a.cpp", "#include \"own.h\"\nint main() { return f().size(); }"},
                               {"own.cpp", "#include \"own.h\"\nstd::stack<int> f() { return {}; }"},
                               {"own.h", "#pragma once\n" + includes + "std::stack<int> f();"}}));
  for (const std::string& source :
       {"#define top peek\n" + includes + "int main() { return sizeof(std::stack<int>().top()); }",
        includes + "int main() { std::map<int, int> forgotten; }",
        includes + "#pragma GCC optimize(0)\nint main() {}"})
    EXPECT_FALSE(both.buildsFast({{"a.cpp", source}})) << source;
  EXPECT_THAT(both.fast().describe(both.tools()), HasSubstr("precompiled headers"));
  EXPECT_TRUE(both.buildsFast({{"a.cpp", includes + body}})) << "with the shorter link too";
}

TEST(FastBuild, NoticesARefusedHeaderThoughWarningsAreOff) {
  BothWays both("a.cpp", "languages: {cpp: {flags: [-w]}}");
  both.fast().precompile(both.tools(), {"utility"});
  EXPECT_TRUE(both.buildsFast({{"a.cpp", "#define UNHEARD_OF 1\n#include <utility>\nint main() {}"}}));
  EXPECT_FALSE(both.buildsFast({{"a.cpp", "#define second other\n#include <utility>\nint main() {}"}}));
}

TEST(FastBuild, WorksWithClang) {
  if (!isInstalled("clang++")) GTEST_SKIP() << "clang++ is not installed";
  BothWays both("a.cpp", "languages: {cpp: {compiler: clang++}}");
  both.fast().precompile(both.tools(), {"utility"});
  EXPECT_TRUE(
      both.buildsFast({{"a.cpp", "#include <utility>\nint main() { return std::pair(0, 1).first; }"}}));
  EXPECT_FALSE(both.buildsFast({{"a.cpp", "#define first x\n#include <utility>\nint main() {}"}}));
}

TEST(FastBuild, IsNotTakenOnACompilerThatFailsItsProof) {
  const TempFolder folder;
  const fs::path compiler = folder.path() / "c++";
  writeFile(compiler,
            "#!/bin/sh\ncase $* in *.h\\ -W*|*-nodefaultlibs*) exec g++ \"$@\" -fstack-protector-all;; "
            "esac\nexec g++ \"$@\"\n");
  fs::permissions(compiler, fs::perms::owner_all);
  BothWays both("a.cpp", "languages: {cpp: {flags: [-O0], compiler: " + compiler.string() + "}}");
  EXPECT_THAT(both.fast().describe(both.tools()), HasSubstr("the plain way"));
  both.fast().precompile(both.tools(), {"utility"});
  EXPECT_FALSE(both.buildsFast({{"a.cpp", "#include <utility>\nint main() {}"}}));
}

TEST(FastBuild, StartsJavacFromItsArchive) {
  BothWays both("A.java");
  both.fast().archiveJavac(both.tools());
  EXPECT_TRUE(both.fast().javacArchive(both.tools()));
  EXPECT_THAT(both.builder().describeWarmStart(*both.tools().language), HasSubstr("one javac"));
}

TEST(FastBuild, LinksTheSameProgramFromFewerLibraries) {
  for (const char* file : {"a.c", "a.cpp"}) {
    BothWays both(file);
    both.fast().proveShortLink(both.tools());
    EXPECT_TRUE(
        both.buildsFast({{file, "int y0;\nint main(int n, char** v) { return __builtin_cos(n + y0); }"}}));
    // Only the dynamic loader has this, and the shorter link leaves that out.
    EXPECT_FALSE(both.buildsFast(
        {{file, "extern void* __libc_stack_end;\nint main() { return !__libc_stack_end; }"}}));
  }
}

}  // namespace
}  // namespace judge::grading
