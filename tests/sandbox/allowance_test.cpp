#include <fmt/core.h>

#include "sandbox/machine.hpp"
#include "sandbox/targets.hpp"

// What a program may do still counts towards its limits, and ends with its run.

namespace judge::sandbox {
namespace {

const std::string kAllowanceHelpers = R"(
  #include <netinet/in.h>
  #include <sys/file.h>
  #include <sys/mman.h>
  #include <sys/shm.h>
  #include <sys/stat.h>
  #include <sys/wait.h>
  enum { M = 1 << 20 };
  char block[M];
  struct stat status;
  char* shared(int mib, int fd) {
    return memset(mmap(0, mib * M, PROT_WRITE, MAP_SHARED | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0), 1, mib * M);
  }
  void fill(int fd, int mib) { while (mib-- > 0) if (write(fd, block, M) < 0) exit(1); }
  void ignore(int signal) {}
  #define TIMES(n) for (int i = 0; i < n; i++)
)";

class Allowance : public Confined {
 protected:
  struct Use {
    std::string name;
    std::string code;
    std::string verdict;
  };

  /// Each is one test of one program, and they run in one sandbox in the order of their names.
  void expect(const std::vector<Use>& uses) const {
    const Targets targets(GetParam());
    std::string body = R"(char name[64]; if (scanf("%63s", name) != 1) return 1;)";
    for (const Use& use : uses) {
      body += fmt::format("\nif (!strcmp(name, \"{}\")) {{ {} }}", use.name, use.code);
      writeTree(targets.folder() / "lab", {{use.name + ".in", use.name}, {use.name + ".ans", "done\n"}});
    }
    writeTree(targets.folder(),
              {{"judge.yaml", "languages: {c: {processes: true, flags: [-O0]}}"},
               {"lab.c", targets.aimed(cProgram(body + R"(puts("done");)", kAllowanceHelpers))}});
    const CommandResult result =
        targets
            .startJudge({"run", "lab", "lab.c", "--json", "-j1", "--memory-limit", "32", "--time-limit", "9"})
            ->wait();
    auto verdicts = ofEachTest(result.out, "verdict");
    auto messages = ofEachTest(result.out, "message");
    for (const Use& use : uses) EXPECT_EQ(verdicts[use.name], use.verdict) << use.name << messages[use.name];
    EXPECT_EQ(listFolder(targets.folder() / "lab").size(), 2 * uses.size());
    EXPECT_TRUE(fs::is_empty(targets.folder() / "tmp"));
  }
};

TEST_P(Allowance, SharedMemoryCountsOnceEvenWhereNoProcessShowsIt) {
  std::vector<Use> uses{
      {"drops-pages", "TIMES(5) madvise(shared(8, -1), 8 * M, MADV_DONTNEED); sleep(5);", "MLE"},
      {"unmaps-most", "TIMES(5) munmap(shared(8, -1), 8 * M - 65536); sleep(5);", "MLE"},
      {"maps-zeros", R"(TIMES(5) munmap(shared(8, open("/dev/zero", O_RDWR)), 8 * M - 65536); sleep(5);)",
       "MLE"},
      {"fills-memory-files", R"(TIMES(5) fill(memfd_create("held", 0), 8);)", "MLE"},
      {"maps-in-turn", "TIMES(5) { char* p = shared(8, -1); usleep(15000); munmap(p, 8 * M); }", "AC"},
      {"shares-with-children",
       "char* p = shared(16, -1); TIMES(3) if (!fork()) { memset(p, 2, 16 * M); usleep(100000); _exit(0); }"
       " while (wait(0) > 0) {}",
       "AC"}};
  if (GetParam().isolation == "namespaces") {
    uses.push_back({"detaches-segments",
                    "TIMES(5) shmdt(memset(shmat(shmget(IPC_PRIVATE, 8 * M, 0600), 0, 0), 1, 8 * M));",
                    "MLE"});
  }
  expect(uses);
}

TEST_P(Allowance, ALockedFolderIsMeasuredAndNothingPassesToTheNextRun) {
  const std::string leaves = R"(
      struct sockaddr_in address = {AF_INET, htons(4321), {htonl(INADDR_LOOPBACK)}};
      int server = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
      if (server >= 0) {
        if (bind(server, (void*)&address, sizeof address) || listen(server, 1)) return 1;
        if (connect(client, (void*)&address, sizeof address) || close(accept(server, 0, 0))) return 2;
        if (shmget(4321, 4096, IPC_CREAT | IPC_EXCL | 0600) < 0) return 3;
      }
      if (mkdir("locked", 0700) || mkfifo("locked/fifo", 0) || symlink("@DIR/lab", "locked/out")) return 5;
      if (chmod("locked", 0) || flock(open(argv[0], O_RDONLY), LOCK_EX | LOCK_NB)) return 6;
      TIMES(2) {
        // By its mode, this is not the machine's /tmp.
        const int folder = open(i ? "." : "/tmp", O_RDONLY);
        if (fstat(folder, &status) || status.st_atime == 4321 || (status.st_mode & 0777) != 0700) return 7;
        if (!i && (symlinkat("..", folder, "up") || access("/tmp/up", W_OK) == 0)) return 8;
        if (futimens(folder, (struct timespec[]){{4321}, {4321}}) || fchmod(folder, 0)) return 9;
      }
      usleep(30000);)";
  expect(
      {{"first", leaves, "AC"},
       {"second", leaves, "AC"},
       {"hides-files",
        R"(mkdir("d", 0700); int a = creat("d/a", 0600), b = creat("d/b", 0600); chmod("d", 0400);
              if (ftruncate(a, 40 * M) || ftruncate(b, 40 * M)) return 1;)",
        "OLE"},
       {"reserves-room", R"(if (!fallocate(creat("a", 0600), FALLOC_FL_KEEP_SIZE, 0, M)) return 1;)", "AC"},
       {"takes-terminals",
        "int got = 0; TIMES(20) got += posix_openpt(O_RDWR) >= 0; if (got != 16) return 1;", "AC"}});
}

// Ubuntu 24.04 has this ABI, under which the supervisor checks each signal.
class OlderLandlock : public Allowance {};

TEST_P(OlderLandlock, AChildsEndDoesNotFailTheNextKill) {
  if (landlockAbi() < 2) GTEST_SKIP() << "it needs Linux 5.19";
  expect({{"kills-in-turn", R"(
      pid_t children[40];
      int failed = 0;
      sigaction(SIGCHLD, &(struct sigaction){ignore}, NULL);
      TIMES(40) if (!(children[i] = fork())) { sleep(5); _exit(0); }
      TIMES(40) failed += children[i] < 0 || kill(children[i], SIGTERM) != 0;
      if (failed > 2) return failed;)",
           "AC"}});
}

INSTANTIATE_TEST_SUITE_P(Abi4, OlderLandlock, testing::Values(Confinement{"landlock", false, "4"}),
                         [](const auto& test) { return test.param.name(); });
INSTANTIATE_TEST_SUITE_P(Each, Allowance, testing::ValuesIn(everyConfinement()),
                         [](const auto& test) { return test.param.name(); });

}  // namespace
}  // namespace judge::sandbox
