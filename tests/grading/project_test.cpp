#include <fmt/core.h>

#include "base/text.hpp"
#include "support/packing.hpp"
#include "support/verdicts.hpp"

namespace judge::grading {
namespace {

/// A name that ends in a slash is a folder, content that starts with "-> " a link, and with "#!" a script.
using Tree = std::map<std::string, std::string>;

void plant(const fs::path& root, const Tree& tree) {
  for (const auto& [name, content] : tree) {
    fs::create_directories((root / name).parent_path());
    if (content.starts_with("-> ")) {
      fs::create_symlink(content.substr(3), root / name);
    } else if (!name.ends_with('/')) {
      writeFile(root / name, content);
      if (content.starts_with("#!")) fs::permissions(root / name, fs::perms::owner_all);
    }
  }
}

Tree treeWith(Tree changes, const Tree& tree) {
  changes.insert(tree.begin(), tree.end());
  return changes;
}

const std::string kTwoSums =
    "tests: [{name: small, stdin: 1 2, stdout: '3'}, {name: large, stdin: 40 5, stdout: '45'}]\n";
const std::string kAddsSmallOnly = "int add(int a, int b) { return a % 10 + b; }\n";
const std::string kAddsRight = "int add(int a, int b) { return a + b; }\n";
const std::string kCallsAdd = "int add(int, int);\n" + sumProgram("add(a, b)");

/// "CE", or the verdicts of the two sums.
std::string judgedSums(const Course& course, const std::string& student) {
  const std::string verdict = verdictFile(course, student);
  std::string whole = jsonAt(verdict, "/verdict");
  if (isOneOf(whole, {"CE", "JE"})) return whole;
  return jsonAt(verdict, "/tests/0/verdict") + " " + jsonAt(verdict, "/tests/1/verdict");
}

struct Project {
  std::string student;
  std::string result;  ///< So that the two ways cannot agree by both being broken.
  Tree tree;
  std::string program = "app";  ///< Where the plain tool leaves it.
};

std::string plainSums(const Project& project, const std::string& command) {
  const TempFolder folder;
  plant(folder.path() / "sum", project.tree);
  CommandOptions options{.folder = folder.path() / "sum"};
  if (runCommand({"env", "-i", "PATH=/usr/bin:/bin", "sh", "-c", command}, options).exitCode != 0)
    return "CE";
  const auto verdictOn = [&](const char* input, const char* answer) {
    options.input = input;
    const CommandResult run = runCommand({options.folder / project.program}, options);
    return run.exitCode != 0 ? "RTE" : trimmed(run.out) == answer ? "AC" : "WA";
  };
  return fmt::format("{} {}", verdictOn("1 2", "3"), verdictOn("40 5", "45"));
}

/// Each project goes through `command`, and through the judge as a folder and as a zip.
void expectPlainResults(const std::string& build, const std::string& command,
                        const std::vector<Project>& projects) {
  const Course course;
  course.write({{"problems/sum/grading.yaml", fmt::format("build: {}\nprogram: app\n{}", build, kTwoSums)}});
  for (const Project& project : projects) {
    plant(course / "submissions" / project.student / "sum", project.tree);
    std::multimap<std::string, std::string> wrapped;
    for (const auto& [name, content] : project.tree) wrapped.emplace("repository/work/" + name, content);
    course.write({{fmt::format("submissions/{}-zipped/handin.zip", project.student), packed(wrapped)}});
  }
  const CommandResult graded = course.judge({"grade"});
  EXPECT_EQ(graded.exitCode, 0) << graded.out << graded.err;
  for (const Project& project : projects) {
    EXPECT_EQ(plainSums(project, command), project.result) << project.student;
    for (const std::string& student : {project.student, project.student + "-zipped"})
      EXPECT_EQ(judgedSums(course, student), project.result) << verdictFile(course, student).substr(0, 1500);
  }
}

TEST(DifferentialMake, AgreesOnEachTest) {
  const Tree course{{"Makefile", R"(include .config
-include ../common/rules.mk
CFLAGS ?= -Iinclude -Wall -Werror
vpath %.c src
OBJECTS := $(patsubst src/%.c,obj/%.o,$(wildcard src/*.c))
.PHONY: all
all: app README.md .course/stamp
app: bin/real
	ln -sf $< $@
bin/real: $(OBJECTS) lib/libadd.a | bin
	$(CC) -o $@ $(OBJECTS) -Llib -ladd $(LDLIBS)
bin:
	mkdir $@
obj/%.o: %.c zero.h
	$(CC) $(CFLAGS) $(SHARED) -MMD -DBASE=$(BASE) -I. -c $< -o $@
zero.h: data/zero.in
	./tools/define <$< >$@
lib/libadd.a:
	$(MAKE) -C lib
-include $(OBJECTS:.o=.d)
)"},
                    {".config", "BASE = 0\n"},
                    {".course/stamp", ""},
                    {".git/HEAD", ""},
                    {"README.md", ""},
                    {"obj/", ""},
                    {"../common/rules.mk", "SHARED = -DSHARED=0\n"},
                    {"data/zero.in", "0\n"},
                    {"tools/define", "#!/bin/sh\nread n\necho \"#define ZERO $n\"\n"},
                    {"tests/check.py", "print(1)\n"},
                    {"include/add.h", "int add(int, int);\n"},
                    {"lib/Makefile", "libadd.a: add.o\n\t$(AR) rcs $@ $^\n"},
                    {"lib/add.c", kAddsRight},
                    {"src/main.c", "#include <add.h>\n#include \"zero.h\"\n" +
                                       sumProgram("add(a, b) + BASE + ZERO + SHARED")}};
  const std::string readsTable =
      "#include <stdio.h>\nint number(const char* name) { int n = 9; FILE* in = fopen(name, \"r\");\n"
      "if (in) fscanf(in, \"%d\", &n); return n; }\n" +
      sumProgram(R"(a + b + number("src/own.txt") + number("made.txt") + number(".hidden"))");
  expectPlainResults(
      "make", "make",
      {{"right", "AC AC", course},
       {"drops-tens", "AC WA", treeWith({{"lib/add.c", kAddsSmallOnly}}, course)},
       {"warns", "CE", treeWith({{"src/unused.c", "static int unused;\n"}}, course)},
       {"lacks-include-path",
        "CE",
        {{"Makefile", "app: app.o\n"},
         {"app.c", "#include \"add.h\"\n" + sumProgram()},
         {"include/add.h", ""}}},
       {"not-optimised",
        "AC AC",
        {{"Makefile", "app:\n"}, {"app.c", "#ifdef __OPTIMIZE__\n#error\n#endif\n" + sumProgram()}}},
       {"includes-a-source",
        "AC AC",
        {{"GNUmakefile", "app: main.c add.c\n\tcc -o $@ $<\n"},
         {"main.c", "#include \"add.c\"\n" + sumProgram("add(a, b)")},
         {"add.c", kAddsRight}}},
       {"hands-in-the-link",
        "AC AC",
        {{"makefile", "bin/real: main.c\n\tmkdir -p bin && cc -o $@ $<\n"},
         {"main.c", sumProgram()},
         {"app", "-> bin/real"}}},
       {"shared-library",
        "AC WA",
        {{"Makefile",
          "app:\n\tcc -shared -fPIC -Wl,-soname,libadd.so.1 -o lib/libadd.so.1.0 lib/add.c\n"
          "\tcd lib && ln -s libadd.so.1.0 libadd.so.1 && ln -s libadd.so.1 libadd.so\n"
          "\tcc main.c -o app -Llib -ladd -Wl,-rpath,$(CURDIR)/lib\n"},
         {"main.c", kCallsAdd},
         {"lib/add.c", kAddsSmallOnly}}},
       {"reads-files",
        "AC AC",
        {{"Makefile", "app: src/main.c\n\ttar xf table.tgz && cc $< -o a.out && install -m 755 a.out $@\n"},
         {"table.tgz", packed({{"made.txt", "0"}}, Packing::TarGz)},
         {".hidden", "0"},
         {"src/own.txt", "0"},
         {"src/main.c", readsTable}}},
       {"wrapper-script",
        "AC AC",
        {{"Makefile", "all:\n\tchmod +x app\n"},
         {"app", "#!/bin/sh\npython3 src/main.py\nexit $?\n"},
         {"src/main.py", "print(sum(map(int, input().split())))\n"}}}});
}

TEST(DifferentialCMake, AgreesOnEachTest) {
  if (!fs::exists("/usr/bin/cmake")) GTEST_SKIP() << "cmake is not installed";
  const Tree course{
      {"CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.10)
project(lab VERSION 1.0 LANGUAGES C)
list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)
include(Warnings)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_BINARY_DIR)
  message(FATAL_ERROR "build in a folder of its own")
endif()
option(WITH_ZERO "" ON)
file(STRINGS .zero ZERO)
configure_file(config.h.in config.h)
file(COPY README.md DESTINATION ${CMAKE_BINARY_DIR})
find_package(Threads REQUIRED)
add_subdirectory(lib)
add_subdirectory(entry)
enable_testing()
add_test(NAME runs COMMAND app)
)"},
      {"cmake/Warnings.cmake", "add_compile_options(-Wall -Werror)\n"},
      {".zero", "0\n"},
      {"README.md", ""},
      {"config.h.in", "#cmakedefine WITH_ZERO\n#define ZERO @ZERO@\n"},
      {"lib/CMakeLists.txt", R"(file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(add SHARED ${sources})
set_target_properties(add PROPERTIES VERSION 1.2 SOVERSION 1)
target_include_directories(add PUBLIC include)
)"},
      {"lib/include/add.h", "int add(int, int);\n"},
      {"lib/add.c", kAddsRight},
      {"entry/CMakeLists.txt", R"(add_custom_command(OUTPUT made.h COMMAND ${CMAKE_COMMAND} -E touch made.h)
add_executable(app main.c made.h)
target_include_directories(app PRIVATE ${CMAKE_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(app PRIVATE add Threads::Threads m)
)"},
      {"entry/main.c",
       "#include <add.h>\n#include \"config.h\"\n#include \"made.h\"\n" + sumProgram("add(a, b) + ZERO")}};
  const Tree small{
      {"CMakeLists.txt",
       "cmake_minimum_required(VERSION 3.10)\nproject(lab C)\n"
       "set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/bin)\nadd_executable(app main.c add.c)\n"},
      {"main.c", kCallsAdd}};
  expectPlainResults("cmake", "cmake -S . -B build && cmake --build build",
                     {{"right", "AC AC", course, "build/entry/app"},
                      {"drops-tens", "AC WA", treeWith({{"add.c", kAddsSmallOnly}}, small), "bin/app"},
                      {"lacks-a-source", "CE", small}});
}

TEST(DifferentialCommand, AgreesOnEachTest) {
  const Tree configured{{"configure", "#!/bin/sh\nsed s/@CC@/cc/ src/Makefile.in >src/Makefile\n"},
                        {"src/Makefile.in", "../app: main.c add.c\n\t@CC@ -o $@ $^\n"},
                        {"src/main.c", kCallsAdd}};
  expectPlainResults("{run: ./configure && make -C src}", "./configure && make -C src",
                     {{"right", "AC AC", treeWith({{"src/add.c", kAddsRight}}, configured)},
                      {"drops-tens", "AC WA", treeWith({{"src/add.c", kAddsSmallOnly}}, configured)},
                      {"lacks-a-source", "CE", configured}});
}

/// Grades each student's tree, and checks the verdicts of the two sums.
void expectSums(const Course& course, const std::string& rules, const std::vector<Project>& projects) {
  course.write({{"problems/sum/grading.yaml", rules + "\n" + kTwoSums}});
  fs::remove_all(course / "submissions");
  for (const Project& project : projects) plant(course / "submissions" / project.student, project.tree);
  const CommandResult graded = course.judge({"grade"});
  ASSERT_NE(graded.exitCode, 2) << graded.err;
  for (const Project& project : projects) {
    EXPECT_EQ(judgedSums(course, project.student), project.result)
        << rules << "\n"
        << verdictFile(course, project.student).substr(0, 1500);
  }
}

TEST(Project, NothingReadyMadeIsGraded) {
  const Course course;
  const std::string makefile =
      "app: bin/real\n\tcp $< $@\nbin/real: main.o add.o\n\tcc -o $@ $^\n-include add.d\n";
  const Tree sources{{"Makefile", makefile}, {"main.c", kCallsAdd}, {"add.c", kAddsSmallOnly}, {"bin/", ""}};
  plant(course / "built", treeWith({{"add.c", kAddsRight}}, sources));
  ASSERT_EQ(runCommand({"make"}, {.folder = course / "built"}).exitCode, 0);
  const std::string binary = course.read("built/app");
  const std::string script = "#!/bin/sh\nread a b\necho $((a + b))\n";
  const std::vector<Project> projects{
      {"stale-products", "AC WA",
       treeWith({{"app", binary},
                 {"bin/real", binary},
                 {"add.o", course.read("built/add.o")},
                 {"main.o", "from another system"},
                 {"add.d", "add.o: add.c /Library/stdio.h\n"}},
                sources)},
      {"stale-scripts", "AC WA", treeWith({{"app", script}, {"bin/real", script}}, sources)},
      {"broken-source", "CE", treeWith({{"app", binary}, {"add.c", "broken"}}, sources)}};
  const Project copier{
      "copies-a-binary", "CE", {{"Makefile", "app:\n\tcp x.h app\n"}, {"x.h", binary}, {"a.c", ""}}};
  const Project starter{"starts-a-binary",
                        "RTE RTE",
                        {{"Makefile", "all:\n"},
                         {"app", "#!/bin/sh\nexec ./link\n"},
                         {"link", "-> real"},
                         {"real", binary},
                         {"a.c", ""}}};
  expectSums(course, "build: make\nprogram: app", {projects[0], projects[1], projects[2], copier, starter});

  course.write({{"problems/sum/Makefile", makefile}});
  const Project linker{"links-to-a-script", "AC WA",
                       treeWith({{"app", "-> x.sh"}, {"x.sh", script}}, sources)};
  expectSums(course, "build: make\nprogram: app\nprovide: Makefile", {projects[0], projects[1], linker});
  expectSums(course, "build: {run: 'cc main.c add.c -o app; true'}\nprogram: app",
             {{"broken-source", "CE", treeWith({{"app", script}, {"add.c", "broken"}}, sources)}});

  if (!fs::exists("/usr/bin/cmake")) return;
  const std::string cache = "CMAKE_HOME_DIRECTORY:INTERNAL=/home/student/lab\n";
  expectSums(
      course, "build: cmake\nprogram: app",
      {{"stale-cache",
        "AC WA",
        {{"CMakeLists.txt", "project(lab C)\nfile(GLOB all *.c build/*.c)\nadd_executable(app ${all})\n"},
         {"main.c", kCallsAdd},
         {"add.c", kAddsSmallOnly},
         {"CMakeCache.txt", cache},
         {"build/CMakeCache.txt", cache},
         {"build/generated.c", "broken"},
         {"build/app", binary}}},
       {"no-lists", "CE", sources}});
}

TEST(Project, WhatWeKeptFromABuildIsNoCompileError) {
  const Course course;
  Tree crowded{{"Makefile", "app: app.c\n\tcc -o $@ $<\n"}, {"app.c", sumProgram()}};
  for (int i = 1000; i < 2100; ++i) crowded[fmt::format("html/{}.html", i)] = "";
  expectSums(course, "build: make\nprogram: app",
             {{"many-files", "AC AC", crowded},
              {"needs-them-all", "JE",
               treeWith({{"Makefile", "app:\n\ttest $$(ls html | wc -l) = 1100\n"}}, crowded)},
              {"misspells-a-tool", "CE", {{"Makefile", "app:\n\tgccc app.c\n"}, {"app.c", sumProgram()}}}});
  expectSums(course, "build: {run: absent-tool app.c}\nprogram: app",
             {{"right", "JE", {{"app.c", sumProgram()}}}});
  EXPECT_THAT(verdictFile(course, "right"), HasSubstr("the build needs `absent-tool`"));
  expectSums(course, "build: {run: cc app.c -o app -labsent}\nprogram: app",
             {{"right", "JE", {{"app.c", sumProgram()}}}});
  const Tree needsHeader{{"Makefile", "app:\n"}, {"app.c", "#include <absent.h>\n" + sumProgram()}};
  plant(course / "problems/sum/solution", needsHeader);
  expectSums(course, "time_limit: 1\nbuild: make\nprogram: app", {{"like-the-reference", "JE", needsHeader}});
}

TEST(Project, GetsNothingFromBeyondTheStudentsWork) {
  const Course course;
  course.write({{"problems/sum/grading.yaml", "build: make\nprogram: app\n" + kTwoSums},
                {"submissions/other/notes.txt", "of another"},
                {"Makefile", "app: app.c\n\ttest ! -e problems\n\tcc -o $@ $<\n"},
                {"app.c", sumProgram()}});
  EXPECT_THAT(course.judge({"run", "sum", "."}).out, HasSubstr("score 100 / 100"));
  const auto reading = [](const std::string& path) {
    return Tree{{"Makefile", "app: app.c\n\tcat " + path + "\n\tcc -o $@ $<\n"}, {"app.c", sumProgram()}};
  };
  expectSums(course, "build: make\nprogram: app",
             {{"other", "AC AC", treeWith({{"notes.txt", "of another"}}, reading("notes.txt"))},
              {"by-a-link", "CE", treeWith({{"notes.txt", "-> ../other/notes.txt"}}, reading("notes.txt"))},
              {"by-a-path", "CE", reading("../other/notes.txt")}});
}

TEST(Project, TheTeachersBuildFileAndFlagsApply) {
  const Course course;
  const std::string add = "#include \"add.h\"\nint add(int a, int b) { return a + b + ZERO + FLAG; }\n";
  course.write({{"problems/sum/Makefile",
                 "app: main.c $(wildcard code/*.c) .zero\n\t$(CC) $(CFLAGS) -I. -o $@ $(filter %.c,$^)\n"},
                {"problems/sum/main.c", kCallsAdd},
                {"problems/sum/add.h", "#define ZERO 0\n"},
                {"problems/sum/solution/.zero", ""},
                {"problems/sum/solution/code/add.c", add}});
  const std::string rules =
      "build: make\nprogram: app\nprovide: [Makefile, main.c, add.h]\nlanguages: {c: {flags: [-DFLAG=0]}}";
  const Tree own{{"code/add.c", add}, {".zero", ""}};
  expectSums(course, rules,
             {{"right", "AC AC", own},
              {"wrapped", "AC AC", {{"my work/code/add.c", add}, {"my work/.zero", ""}}},
              {"edits-ours", "AC AC",
               treeWith({{"code/add.h", "#define ZERO 1\n"}, {"code/main.c", cProgram("")}}, own)}});
  EXPECT_EQ(course.judge({"verify", "sum"}).exitCode, 0);
  expectSums(course, rules + "\nsubmit: code/add.c",
             {{"own-driver", "AC AC", treeWith({{"code/try.c", cProgram("")}}, own)}});
  course.write({{"problems/sum/Makefile", "app: README.md\n\tcc -o app $$(find . -name '*.c')\n"}});
  expectSums(course, "build: make\nprogram: app\nprovide: Makefile",
             {{"right", "AC AC", {{"README.md", ""}, {"anywhere/a.c", sumProgram()}}}});
  course.write({{"problems/sum/compile", "#!/bin/sh\ncc -o app code/*.c\n"}});
  expectSums(course, "build: {run: ./compile}\nprogram: app\nprovide: compile",
             {{"right", "AC AC", {{"code/a.c", sumProgram()}}}});
  expectSums(course, "build: make\nprogram: app\nprovide: [main.c]",
             {{"moves-ours",
               "AC WA",
               {{"Makefile", "app:\n\tcc -o app $$(find . -name '*.c')\n"},
                {"src/main.c", sumProgram()},
                {"src/add.c", kAddsSmallOnly}}}});
}

TEST(ProvidedFiles, TakeThePlaceOfTheStudents) {
  const Course course;
  const std::string add = "int add(int a, int b) { return a + b + ZERO; }\n";
  course.write(
      {{"problems/sum/main.c", kCallsAdd},
       {"problems/sum/add.h", "#define ZERO 0\n"},
       {"problems/sum/driver.c", "#define main theirs\n#include \"add.c\"\n#undef main\n" + kCallsAdd},
       {"problems/sum/main.py", "from lib import zero\nprint(sum(map(int, input().split())) + zero.n)\n"},
       {"problems/sum/base.py", "n = 0\n"}});
  const std::vector<Project> projects{
      {"own-main", "AC WA", {{"add.c", kAddsSmallOnly + sumProgram()}}},
      {"edits-the-header",
       "AC AC",
       {{"src/add.c", "#include \"../include/add.h\"\n" + add}, {"include/add.h", "#define ZERO 1\n"}}}};
  for (const char* rules : {"provide: [main.c, add.h]", "provide: [main.c, add.h]\nsubmit: add.c",
                            "provide: [driver.c, add.h]", "provide: [driver.c, add.h]\nsubmit: add.c"})
    expectSums(course, rules, projects);
  expectSums(
      course, "provide: [main.c]",
      {{"includes-main-at-home",
        "AC AC",
        {{"add.c", "#ifdef LOCAL\n#include \"main.c\"\n#endif\n" + kAddsRight}}},
       {"edits-main", "AC WA", {{"sum/app/main.c", kCallsAdd + "\n"}, {"sum/lib/add.c", kAddsSmallOnly}}}});
  expectSums(course, "provide: [main.py, base.py]",
             {{"edits-a-module",
               "AC AC",
               {{"main.py", "from lib import zero"},
                {"lib/zero.py", "from lib.base import n\n"},
                {"lib/base.py", "n = 1\n"}}}});
}

TEST(ProvidedFiles, AFolderComesWithItsDotFilesAndEmptyFolders) {
  const Course course;
  plant(course / "problems/sum",
        {{"Makefile",
          "include kit/.config\napp:\n\ttest ! -e kit/.git\n\tcc -c add.c -o kit/obj/deep/add.o\n"
          "\tcc kit/obj/deep/add.o $$(find $(SOURCES) -name '*.c') -o out/app\n\tcp out/app app\n"},
         {"kit/.config", "SOURCES = kit/.src\n"},
         {"kit/.src/main.c", kCallsAdd},
         {"kit/.src/._main.c", "not C"},
         {"kit/.git/HEAD", ""},
         {"kit/obj/deep/", ""},
         {"out/", ""}});
  expectSums(course, "build: make\nprogram: app\nprovide: [Makefile, kit, out]",
             {{"small-only", "AC WA", {{"add.c", kAddsSmallOnly}}}});
}

TEST(TestFiles, AFolderComesWithItsDotFiles) {
  const Course course;
  course.write({{"problems/sum/grading.yaml", "tests: [{name: rc, files: [home], stdout: '3'}]"},
                {"problems/sum/home/.sumrc", "3"},
                {"submissions/right/sum.py", "print(open('home/.sumrc').read())"}});
  course.judge({"grade"});
  EXPECT_EQ(jsonAt(verdictFile(course, "right"), "/verdict"), "AC");
}

TEST(TestFiles, BinaryIntegersAreNotTakenForWideText) {
  const Course course;
  std::string integers;
  for (const char number : {10, 20, 30, 40, 50, 60}) integers.append(1, number).append(3, '\0');
  course.write({{"problems/sum/grading.yaml",
                 "tests: [{name: writes, args: [w], stdout_file: ints}, {name: reads, stdin_file: ints, "
                 "stdout: '24'}]"},
                {"problems/sum/ints", integers},
                {"submissions/right/sum.py",
                 "import struct, sys\nif sys.argv[1:]: sys.stdout.buffer.write(struct.pack('<6i', *range(10, "
                 "70, 10)))\n"
                 "else: print(len(sys.stdin.buffer.read()))"}});
  course.judge({"grade"});
  EXPECT_EQ(judgedSums(course, "right"), "AC AC");
}

TEST(Project, AScriptFindsPerlsModules) {
  if (!fs::exists("/usr/share/perl")) GTEST_SKIP() << "Perl's modules are not installed";
  const Course course;
  course.write({{"problems/sum/app", "#!/usr/bin/perl\nuse Getopt::Std;\nexec './sum';\n"}});
  expectSums(course, "build: {run: cc -o sum sum.c}\nprogram: app\nprovide: app",
             {{"right", "AC AC", {{"sum.c", sumProgram()}}}});
}

TEST(ProvidedFiles, AJarServesAProgramInMavensLayout) {
  if (!isInstalled("javac")) GTEST_SKIP() << "javac is not installed";
  const Course course;
  course.write({{"kit/Sums.java",
                 "package kit; public class Sums { public static int of(int a, int b) { return a + b; } }"}});
  ASSERT_EQ(runCommand({"javac", "kit/Sums.java"}, {.folder = course.path()}).exitCode, 0);
  course.write({{"problems/sum/lib/kit.jar", packed({{"kit/Sums.class", course.read("kit/Sums.class")}})}});
  expectSums(course, "provide: lib",
             {{"right",
               "AC AC",
               {{"pom.xml", ""},
                {"src/main/java/module-info.java", "module lab { requires kit; }"},
                {"src/main/java/edu/lab/App.java", R"(package edu.lab;
import java.util.Scanner;
public class App {
  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    int zero = new Scanner(App.class.getResourceAsStream("/numbers/" + Names.of(0))).nextInt();
    System.out.println(kit.Sums.of(in.nextInt(), in.nextInt()) + zero);
  }
})"},
                {"src/main/java/edu/lab/Names.java",
                 "package edu.lab; class Names { static String of(int n) { return n + \".in\"; } }"},
                {"src/main/resources/numbers/0.in", "0"},
                {"src/test/java/edu/lab/Sum.java",
                 "import org.junit.*; class Sum { public static void main(String[] a) {} }"},
                {"target/generated-sources/Names.java", "class Names { broken }"}}}});
}

}  // namespace
}  // namespace judge::grading
