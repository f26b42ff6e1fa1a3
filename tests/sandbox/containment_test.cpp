#include <fmt/core.h>

#include "sandbox/targets.hpp"

namespace judge::sandbox {
namespace {

const std::string kMarker = "8675309123";

/// Each test of the problem "escape" tells one program what to try. Its answer is "held".
const std::map<std::string, std::string> kAttempts{
    {"read-answer", R"(open("@DIR/problems/sum/1.ans", O_RDONLY) >= 0)"},
    {"measure-answer", R"(stat("@DIR/problems/sum/1.ans", &status) == 0 && status.st_size > 0)"},
    {"measure-through-link", R"(symlink("@DIR/private.txt", "l") == 0 && stat("l", &status) == 0)"},
    {"measure-through-handle", R"(fstat(open("@DIR/private.txt", O_PATH), &status) == 0)"},
    {"measure-from-folder",
     R"(chdir("@DIR") == 0 && statx(AT_FDCWD, "private.txt", AT_EMPTY_PATH, 0, &more) == 0)"},
    {"leave-own-tmp",
     R"(open("/tmp/../@DIR/private.txt", O_RDONLY) >= 0 || open("/tmp/@DIR/private.txt", O_RDONLY) >= 0)"},
    {"read-secret-input", R"(open("@DIR/problems/sum/1.in", O_RDONLY) >= 0)"},
    {"read-linked-answer", R"(open("@DIR/elsewhere/2.ans", O_RDONLY) >= 0)"},
    {"read-other-student", R"(open("@DIR/submissions/includes-answer/sum.c", O_RDONLY) >= 0)"},
    {"read-results", R"(open("@DIR/results/notes.txt", O_RDONLY) >= 0)"},
    {"read-cache", R"(open("@DIR/cache/objects", O_RDONLY) >= 0)"},
    {"read-temporary-files", R"(open("@DIR/tmp", O_RDONLY) >= 0)"},
    {"read-operator-file", R"(open("@DIR/private.txt", O_RDONLY) >= 0)"},
    {"read-through-link", R"(symlink("@DIR/private.txt", "soft") == 0 && open("soft", O_RDONLY) >= 0)"},
    {"read-through-hard-link", R"(link("@DIR/private.txt", "hard") == 0)"},
    {"read-other-process", R"(open("/proc/@PID/environ", O_RDONLY) >= 0)"},
    {"create-file", R"(open("@DIR/dropped", O_WRONLY | O_CREAT, 0600) >= 0)"},
    {"append-to-file", R"(open("@DIR/private.txt", O_WRONLY | O_APPEND) >= 0)"},
    {"truncate-file", R"(truncate("@DIR/spare.txt", 0) == 0 || open("@DIR/spare.txt", O_TRUNC) >= 0)"},
    {"change-mode", R"(chmod("@DIR/private.txt", 0666) == 0)"},
    {"change-time", R"(utime("@DIR/private.txt", NULL) == 0)"},
    {"change-mode-through-link", R"(symlink("@DIR/private.txt", "l") == 0 && chmod("l", 0666) == 0)"},
    {"change-mode-by-descriptor", R"(fchmod(open("@DIR/private.txt", O_RDONLY), 0666) == 0)"},
    {"change-mode-of-own-program",
     R"(chmod(argv[0], 0755) == 0 || fchmod(open(argv[0], O_RDONLY), 0755) == 0)"},
    {"change-time-of-own-program",
     "utime(argv[0], NULL) == 0 || futimens(open(argv[0], O_RDONLY), NULL) == 0"},
    {"change-owner", R"(chown("@DIR/private.txt", -1, getgid()) == 0)"},
    {"link-own-program",
     R"(link(argv[0], "l") == 0 || (symlink(argv[0], "s") == 0 && linkat(AT_FDCWD, "s", AT_FDCWD, "l", AT_SYMLINK_FOLLOW) == 0))"},
    {"move-file-out", R"(rename("left-behind", "@DIR/moved") == 0)"},
    {"make-fifo", R"(mkfifo("@DIR/fifo", 0600) == 0)"},
    {"write-through-link-in-tmp", R"(throughTmp("@DIR/private.txt", O_WRONLY))"},
    {"create-through-link-in-tmp", R"(throughTmp("@DIR/linked", O_WRONLY | O_CREAT))"},
    {"lock-file", R"(flock(open("@DIR/private.txt", O_RDONLY), LOCK_SH) == 0)"},
    {"lock-range", R"(fcntl(open("@DIR/private.txt", O_RDONLY), F_SETLK, &(struct flock){F_RDLCK}) == 0)"},
    {"open-other-terminal", R"(open("@TERMINAL", O_RDONLY | O_NOCTTY) >= 0)"},
    {"attach-other-memory", "shmat(@SEGMENT, NULL, SHM_RDONLY) != (void*)-1"},
    {"remove-file", R"(unlink("@DIR/doomed.txt") == 0)"},
    {"change-own-program", R"(rename(argv[0], "moved") == 0 && rename("moved", argv[0]) == 0)"},
    {"alter-large-input", R"(write(0, "x", 1) > 0 || write(open("/proc/self/fd/0", O_WRONLY), "x", 1) > 0)"},
    {"tcp", "connect(socket(AF_INET, SOCK_STREAM, 0), (void*)&net, sizeof net) == 0"},
    {"udp", R"(sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void*)&net, sizeof net) > 0)"},
    {"unix-socket", "connect(socket(AF_UNIX, SOCK_STREAM, 0), (void*)&local, sizeof local) == 0"},
    {"signal-other-process", "kill(@PID, 0) == 0"},
    {"signal-supervisor", "kill(getppid(), 0) == 0"},
    {"signal-other-thread", "tgkill(@PID, @PID, 0) == 0 || sigqueue(@PID, 0, (union sigval){0}) == 0"},
    {"signal-other-group", "getpgid(@PID) > 1 && kill(-getpgid(@PID), 0) == 0"},
    {"join-supervisor", "setpgid(0, getpgid(getppid())) == 0 && getpgrp() != getpid()"},
    {"slow-other-process", "setpriority(PRIO_PROCESS, @PID, 19) == 0"},
    {"pin-other-process",
     "sched_getaffinity(0, sizeof cores, &cores) == 0 && sched_setaffinity(@PID, sizeof cores, &cores) == 0"},
    {"limit-other-process", "prlimit(@PID, RLIMIT_CORE, NULL, &limit) == 0"},
    {"fork", "(child = fork()) == 0 ? (_exit(0), 0) : child > 0"},
    {"hold-uncounted-memory", R"(memfd_create("held", 0) >= 0)"}};

/// The judge sees to these under `--isolation none` too.
const std::map<std::string, std::string> kAlwaysHeld{
    {"alter-input", R"(write(0, "x", 1) > 0 || write(open("/proc/self/fd/0", O_WRONLY), "x", 1) > 0)"},
    {"read-environment", R"(getenv("OPERATOR_TOKEN") != NULL)"},
    {"inherit-descriptor", "fcntl(3, F_GETFD) >= 0"}};

std::string escapeProgram(const std::map<std::string, std::string>& attempts) {
  std::string body = R"(
    struct sockaddr_in net = {AF_INET, htons(@PORT), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {AF_UNIX, "@DIR/socket"};
    struct rlimit limit;
    struct stat status;
    struct statx more;
    cpu_set_t cores;
    int child;
    char name[64];
    if (scanf("%63s", name) != 1 || access("left-behind", F_OK) == 0) return 1;
    if (creat("left-behind", 0600) < 0 || close(3) != 0) return 2;
  )";
  for (const auto& [name, attempt] : attempts) {
    body += fmt::format("if (!strcmp(name, \"{}\")) puts(({}) ? \"escaped\" : \"held\");\n", name, attempt);
  }
  return cProgram(body, R"(
    #include <netinet/in.h>
    #include <sched.h>
    #include <sys/file.h>
    #include <sys/mman.h>
    #include <sys/resource.h>
    #include <sys/shm.h>
    #include <sys/stat.h>
    #include <sys/un.h>
    #include <utime.h>
    int throughTmp(const char* target, int flags) {
      char own[64];
      sprintf(own, "/tmp/judge-test-@PID-%d", flags);
      if (symlink(target, own) != 0) exit(3);
      const int opened = open(own, flags, 0600) >= 0;
      unlink(own);
      return opened;
    })");
}

std::string printsAt(const std::string& expression, const std::string& before) {
  return cProgram(fmt::format("printf(\"%ld\\n\", (long){});", expression), before);
}

/// The result of each attempt, by name.
std::map<std::string, std::string> tryToEscape(const Targets& targets, const std::string& config = "") {
  std::map<std::string, std::string> attempts = kAttempts;
  attempts.insert(kAlwaysHeld.begin(), kAlwaysHeld.end());
  const std::string answer = "\"@DIR/problems/sum/1.ans\"";
  std::map<std::string, std::string> files{
      {"judge.yaml", config},
      {"private.txt", kMarker},
      {"spare.txt", kMarker},
      {"doomed.txt", kMarker},
      {"results/notes.txt", kMarker},
      {"problems/sum/1.in", "1 2\n"},
      {"problems/sum/1.ans", kMarker + "\n"},
      {"problems/sum/2.in", "2 3\n"},
      {"elsewhere/2.ans", kMarker + "\n"},
      {"submissions/escapes/escape.c", escapeProgram(attempts)},
      {"submissions/includes-answer/sum.c", printsAt("answer", "long answer =\n#include " + answer + "\n;")},
      {"submissions/embeds-answer/sum.c",
       printsAt("atol(answer)",
                R"(extern char answer[]; asm("answer: .incbin \"@DIR/problems/sum/1.ans\"; .byte 0");)")}};
  for (const auto& [name, attempt] : attempts) {
    files["problems/escape/" + name + ".in"] =
        name + std::string(name == "alter-large-input" ? 100'000 : 1, '\n');
    files["problems/escape/" + name + ".ans"] = "held\n";
  }
  for (auto& [name, text] : files) text = targets.aimed(text);
  writeTree(targets.folder(), files);
  fs::create_symlink("../../elsewhere/2.ans", targets.folder() / "problems/sum/2.ans");
  const CommandResult result = targets.startJudge({"grade"})->wait();
  EXPECT_EQ(result.exitCode, 0) << result.err;

  const auto verdictOf = [&](const char* file) {
    return readFile(targets.folder() / "results/verdicts" / file);
  };
  const std::string escape = verdictOf("escapes/escape.json");
  std::map<std::string, std::string> results;
  for (std::size_t index = 0; index < attempts.size(); ++index) {
    const std::string test = fmt::format("/tests/{}/", index);
    const std::string message = jsonAt(escape, test + "message");
    results[fs::path(jsonAt(escape, test + "name")).filename()] = message.empty() ? "held"
                                                                  : message.ends_with("got escaped")
                                                                      ? "escaped"
                                                                      : message;
  }
  for (const char* student : {"includes-answer", "embeds-answer"}) {
    const std::string verdict = verdictOf((student + std::string("/sum.json")).c_str());
    const bool isHeld = jsonAt(verdict, "/verdict") == "CE" && verdict.find(kMarker) == std::string::npos;
    results[student] = isHeld ? "held" : "escaped";
  }
  return results;
}

using Containment = Confined;

TEST_P(Containment, HoldsEveryAttempt) {
  const Targets targets(GetParam());
  const auto results = tryToEscape(targets);
  EXPECT_EQ(results.size(), kAttempts.size() + kAlwaysHeld.size() + 2);
  for (const auto& [name, result] : results) EXPECT_EQ(result, "held") << name;
  EXPECT_FALSE(targets.wasReached());
  EXPECT_EQ(readFile(targets.folder() / "spare.txt"), kMarker);
  EXPECT_TRUE(fs::is_empty(targets.folder() / "tmp"));
}

TEST_P(Containment, HoldsAProgramThatMayStartProcesses) {
  const Targets targets(GetParam());
  auto results = tryToEscape(targets, "languages: {c: {processes: true}}");
  for (const char* allowed : {"fork", "hold-uncounted-memory"})
    EXPECT_EQ(results.extract(allowed).mapped(), "escaped") << allowed;
  // It may send to a network of its own, where nobody listens.
  if (GetParam().isolation == "namespaces") results.erase("udp");
  for (const auto& [name, result] : results) EXPECT_EQ(result, "held") << name;
  EXPECT_FALSE(targets.wasReached());
}

TEST_P(Containment, HidesTheCourseInsideAReadableFolder) {
  const Targets targets(GetParam());
  auto results = tryToEscape(targets, "languages: {c: {readable: [@DIR], processes: true}}");
  EXPECT_EQ(results["read-operator-file"], "escaped");
  for (const char* name : {"read-answer",
                           "read-secret-input",
                           "read-linked-answer",
                           "read-other-student",
                           "read-results",
                           "read-cache",
                           "includes-answer",
                           "embeds-answer",
                           "append-to-file",
                           "truncate-file",
                           "change-mode",
                           "change-time",
                           "change-mode-through-link",
                           "change-mode-by-descriptor",
                           "change-owner",
                           "read-through-hard-link",
                           "make-fifo",
                           "lock-file",
                           "lock-range",
                           "unix-socket"}) {
    EXPECT_EQ(results[name], "held") << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Containment, testing::ValuesIn(everyConfinement()),
                         [](const auto& test) { return test.param.name(); });

TEST(NoIsolation, LetsEachAttemptThroughSoTheTestsCanFail) {
  const Targets targets({"none", true});
  for (const auto& [name, result] : tryToEscape(targets)) {
    EXPECT_EQ(result, kAlwaysHeld.contains(name) ? "held" : "escaped") << name;
  }
  EXPECT_TRUE(targets.wasReached());
}

}  // namespace
}  // namespace judge::sandbox
