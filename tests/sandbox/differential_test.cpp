#include <fmt/core.h>

#include "job/runner.hpp"
#include "sandbox/isolation.hpp"
#include "sandbox/targets.hpp"

namespace judge::sandbox {
namespace {

fs::path lessonsIn(const std::string& file) {
  return sourceFolder() / "tests/fixtures/systems" / file;
}

/// What a program prints outside the sandbox is the answer that it must give inside.
class DifferentialSandbox : public Confined {
 protected:
  void expectTheSameInside(const std::string& source, const std::vector<std::string>& command,
                           const std::vector<std::string>& lessons, const std::string& config) const {
    const fs::path& course = targets_.folder();
    for (const std::string& lesson : lessons) {
      const TempFolder folder;
      const std::string input = fmt::format("{} /tmp/judge-test-{}-{}\n", lesson, getpid(), lesson);
      const CommandResult outside = runCommand(command, {folder.path(), input, {{"PATH", "/usr/bin:/bin"}}});
      ASSERT_EQ(outside.exitCode, 0) << lesson << outside.err;
      ASSERT_THAT(outside.out, Not(IsEmpty())) << lesson;
      writeTree(course / "lab", {{lesson + ".in", input}, {lesson + ".ans", outside.out}});
    }
    writeTree(course, {{source, readFile(lessonsIn(source))}, {"judge.yaml", config}});
    const CommandResult inside =
        targets_.startJudge({"run", "lab", source, "--json", "--time-limit", "10"})->wait();
    ASSERT_EQ(jsonAt(inside.out, "/total"), std::to_string(lessons.size())) << inside.out << inside.err;
    auto details = ofEachTest(inside.out, "stderr");
    for (const auto& [lesson, message] : ofEachTest(inside.out, "message"))
      EXPECT_EQ(message, "") << lesson << details[lesson];
    EXPECT_EQ(jsonAt(inside.out, "/verdict"), "AC");
    removeTree(course / "lab");
  }

  bool ownsNetwork() const { return GetParam().isolation == "namespaces"; }

  Targets targets_{GetParam()};
};

TEST_P(DifferentialSandbox, ASystemsCourseInC) {
  const TempFolder built;
  const std::string program = built.path() / "lessons";
  ASSERT_EQ(runCommand({"gcc", lessonsIn("lessons.c"), "-o", program}).exitCode, 0);
  std::vector<std::string> lessons{"files",    "temporaryFiles", "signals",    "jobs",
                                   "terminal", "sharedMemory",   "scheduling", "commands"};
  if (ownsNetwork()) lessons.insert(lessons.end(), {"ownSockets", "ownIpc"});
  expectTheSameInside("lessons.c", {program}, lessons, "languages: {c: {processes: true, flags: [-O0]}}");
}

TEST_P(DifferentialSandbox, PythonsLibrary) {
  const std::vector<std::string> python{"/usr/bin/python3", "-B", lessonsIn("lessons.py")};
  expectTheSameInside("lessons.py", python, {"files"}, "");
  std::vector<std::string> lessons{"processes"};
  if (ownsNetwork()) lessons.emplace_back("ownServer");
  expectTheSameInside("lessons.py", python, lessons, "languages: {python3: {processes: true}}");
}

// Outside, this depends on the session of whatever adopts orphans, so the answer is that of a login.
TEST_P(DifferentialSandbox, AShellsStoppedJobEndsWithIt) {
  writeTree(targets_.folder(), {{"lab/1.in", "\n"},
                                {"lab/1.ans", "hung up, ran on\n"},
                                {"judge.yaml", "languages: {python3: {processes: true}}"},
                                {"shell.py", R"(
import os, signal, time
def left_by_shell(stops):
    read, write = os.pipe()
    if os.fork() == 0:
        job = os.fork()
        if job == 0:
            os.setpgid(0, 0)
            os.kill(os.getpid(), signal.SIGSTOP) if stops else time.sleep(0.1)
            os.write(write, b'ran on')
        elif stops:
            os.waitpid(job, os.WUNTRACED)
        os._exit(0)
    os.close(write)
    return os.read(read, 9).decode() or 'hung up'
print(left_by_shell(True), left_by_shell(False), sep=', ')
)"}});
  const CommandResult inside =
      targets_.startJudge({"run", "lab", "shell.py", "--json", "--time-limit", "5"})->wait();
  EXPECT_EQ(jsonAt(inside.out, "/verdict"), "AC") << inside.out << inside.err;
}

INSTANTIATE_TEST_SUITE_P(Each, DifferentialSandbox, testing::ValuesIn(everyConfinement()),
                         [](const auto& test) { return test.param.name(); });

TEST(DifferentialBuild, MakeAndCMakeSetModesTimesLinksAndLocks) {
  if (!isInstalled("cmake")) GTEST_SKIP() << "cmake is not installed";
  const std::map<std::string, std::string> project{{"CMakeLists.txt", R"(
      cmake_minimum_required(VERSION 3.16)
      project(lab NONE)
      file(LOCK lock)
      file(GENERATE OUTPUT script CONTENT "echo ran\n")
      install(PROGRAMS ${CMAKE_BINARY_DIR}/script DESTINATION ${CMAKE_BINARY_DIR}/bin)
      add_custom_target(link ALL ${CMAKE_COMMAND} -E create_symlink bin/script app COMMAND touch -d @7 script))"}};
  const std::vector<std::string> command{
      "/bin/sh", "-c",
      "(cmake -B out . && make -j2 -C out install) >&2 && out/app && stat -Lc '%a %Y' out/app"};
  const TempFolder folder;
  writeTree(folder.path(), project);
  const CommandResult outside = runCommand(command, {folder.path(), "", {{"PATH", "/usr/bin:/bin"}}});
  ASSERT_EQ(outside.exitCode, 0) << outside.err;
  job::Job build{.kind = job::JobKind::Build, .command = command, .readable = {"/usr/share/cmake*"}};
  for (const auto& [name, text] : project) build.scratch.emplace(name, job::Blob(text));
  for (const Isolation isolation : {Isolation::Namespaces, Isolation::Landlock}) {
    if (isolationFault(isolation)) continue;
    const job::Outcome inside = job::Runner({isolation}).run(build);
    EXPECT_EQ(inside.output.text(), outside.out) << nameOf(isolation) << inside.errorOutput;
    EXPECT_STREQ(inside.refusal.call.data(), "") << nameOf(isolation);
  }
}

}  // namespace
}  // namespace judge::sandbox
