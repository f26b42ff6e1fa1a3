#include "sandbox/sandbox.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <map>
#include <mutex>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "sandbox/machine.hpp"
#include "sandbox/real_paths.hpp"
#include "sandbox/syscall_filter.hpp"
#include "sandbox/visibility.hpp"

namespace judge::sandbox {

/// The build embeds the supervisor and what else runs in a sandbox, so that the judge is one file.
const std::map<std::string_view, std::string_view>& supervisorFiles();

namespace {

fs::path unpackSupervisor() {
  const std::string_view name = "judge-supervisor";
  fs::path program = temporaryPath() / name;
  writeFile(program, supervisorFiles().at(name));
  fs::permissions(program, fs::perms::owner_all);
  if (access(program.c_str(), X_OK) != 0) {
    throw JudgeError("programs cannot run from {}; set TMPDIR to a folder that allows it",
                     fs::temp_directory_path().string());
  }
  return program;
}

fs::path supervisorProgram() {
  static std::mutex mutex;
  static fs::path program;
  const std::lock_guard lock(mutex);
  if (!isWithin(program, temporaryFolder()) || !fs::exists(program)) program = unpackSupervisor();
  return program;
}

[[noreturn]] void failWith(const std::string& cause) {
  stopIfInterrupted();
  throw JudgeError("{}", cause);
}

}  // namespace

std::string_view hostLibrary() {
  return supervisorFiles().at("libjudge-host.so");
}

std::string_view asStudentProgram() {
  return supervisorFiles().at("judge-as-student");
}

std::string_view realPathsLibrary() {
  return supervisorFiles().at("libjudge-real-paths.so");
}

Sandbox::Sandbox(Isolation isolation, const SandboxKind& kind, std::vector<fs::path> hidden)
    : isolation_(isolation),
      kind_(kind),
      boxInside_(isolation == Isolation::Namespaces ? kBoxFolder : box_.path().string()) {
  for (const char* folder : {"in", "work", "tmp", "root"}) fs::create_directory(box_.path() / folder);
  Setup setup{.isolation = isolation,
              .box = box_.path(),
              .scratchBytes = kind.scratchBytes(),
              .scratchEntries = kind.scratchEntries(),
              .scratchAlias = kind.isGrader ? kGraderFolder : "",
              .landlockAbi = landlockAbi(),
              .mayFork = kind.mayFork || isolation == Isolation::None,
              .ownsNetwork = isolation == Isolation::Namespaces && kind.mayFork && !kind.isTool,
              .keepsHosts = kind.keepsHosts};
  setup.syscallFilter = syscallFilter(setup, kind.isTool);
  if (isolation == Isolation::Landlock && setup.landlockAbi == 0) failWith("this kernel has no Landlock");
  hidden.push_back(box_.path().parent_path());
  if (isolation != Isolation::None) setVisibility(setup, kind.readable, hidden);

  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) failWith(lastError());
  channel_ = Channel(UniqueFd(ends[0]));
  {
    const UniqueFd otherEnd(ends[1]);
    const UniqueFd nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    supervisor_.emplace(supervisorProgram(), std::vector<std::string>(),
                        std::array{otherEnd.get(), nowhere.get(), nowhere.get()});
  }
  channel_.send(setup);
  std::vector<UniqueFd> received;
  const auto ready = channel_.receive<Ready>(received);
  if (!ready || received.size() != 2)
    failWith(ready ? ready->error : "the supervisor ended while it was starting");
  answersCalls_ = ready->answersCalls;
  scratchFd_ = std::move(received[0]);
  temporaryFd_ = std::move(received[1]);
  scratch_ = fmt::format("/proc/self/fd/{}/", scratchFd_.get());
  clearScratch();
}

fs::path Sandbox::temporaryFolderOfRun() const {
  return fmt::format("/proc/self/fd/{}/", temporaryFd_.get());
}

void Sandbox::start(Request request, const std::vector<int>& streams) {
  const auto relocate = [&](std::string& text) {
    for (const char* folder : {"/in", "/work"}) {
      text = replaced(text, std::string(kBoxFolder) + folder, boxInside_ + folder);
    }
  };
  if (boxInside_ != kBoxFolder) {
    for (std::string& argument : request.command) relocate(argument);
    for (std::string& variable : request.environment) relocate(variable);
    relocate(request.inputFile);
  }
  channel_.send(request, streams);
}

void Sandbox::cancel() {
  channel_.send(Request{Request::Cancel});
}

Report Sandbox::finish() {
  std::vector<UniqueFd> none;
  std::optional<Report> report = channel_.receive<Report>(none);
  if (!report) failWith("the supervisor ended during a run");
  if (!report->error.empty()) failWith(report->error);
  stopIfInterrupted();
  report->errorOutput = replaced(std::move(report->errorOutput), boxInside_, kBoxFolder);
  if (report->refusedCall >= 0)
    report->usage.refusal = refusalOf(report->refusedCall, isolation_, kind_.isTool, kind_.mayFork);
  return std::move(*report);
}

void Sandbox::clear(int folderFd) const {
  const fs::path folder = fmt::format("/proc/self/fd/{}/", folderFd);
  struct stat own {};
  struct stat entry {};
  fstat(folderFd, &own);
  if ((own.st_mode & ALLPERMS) != S_IRWXU) chmod(folder.c_str(), S_IRWXU);
  for (const fs::path& path : listFolder(folder)) {
    const bool isMounted =
        isolation_ == Isolation::Namespaces && lstat(path.c_str(), &entry) == 0 && entry.st_dev != own.st_dev;
    if (isMounted) continue;
    removeTree(path);
    if (lstat(path.c_str(), &entry) == 0) failWith("cannot empty the scratch folder");
  }
  // A program can set the folder's times, as it can its mode.
  const std::array<timespec, 2> never{};
  if (utimensat(AT_FDCWD, folder.c_str(), never.data(), 0) != 0) failWith("cannot empty the scratch folder");
}

void Sandbox::clearScratch() {
  clear(temporaryFd_.get());
  clear(scratchFd_.get());
}

}  // namespace judge::sandbox
