#include "support/support.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "base/error.hpp"

namespace judge {
namespace {

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environmentWith(const std::map<std::string, std::string>& added) {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!text.starts_with("GITHUB_") && !added.contains(text.substr(0, text.find('=')))) all.push_back(text);
  }
  for (const auto& [name, value] : added) all.push_back(fmt::format("{}={}", name, value));
  return all;
}

/// CTest names one for all its processes.
fs::path sharedCache() {
  if (const char* named = std::getenv("JUDGE_TEST_CACHE")) return named;
  static const TempFolder own;
  return own.path();
}

}  // namespace

fs::path sourceFolder() {
  return JUDGE_SOURCE_DIR;
}

fs::path buildFolder() {
  return JUDGE_BINARY_DIR;
}

fs::path judgeProgram() {
  return buildFolder() / "bin/judge";
}

void writeTree(const fs::path& root, const std::map<std::string, std::string>& files) {
  for (const auto& [name, text] : files) writeFile(root / name, text);
}

std::string operatorErrorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const OperatorError& error) {
    return error.what();
  }
  return "no error";
}

Command::Command(const std::vector<std::string>& args, const CommandOptions& options)
    : isJudge_(std::ranges::count(args, judgeProgram().string()) > 0) {
  writeFile(streams_.path() / "in", options.input);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, (streams_.path() / "in").c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, (streams_.path() / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, (streams_.path() / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  if (!options.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
  std::vector<std::string> arguments = args;
  std::vector<std::string> environment = environmentWith(options.environment);
  errno = posix_spawnp(&pid_, args[0].c_str(), &actions, nullptr, pointersTo(arguments).data(),
                       pointersTo(environment).data());
  const std::string cause = errno == 0 ? "" : lastError();
  posix_spawn_file_actions_destroy(&actions);
  if (!cause.empty()) throw JudgeError("cannot start {}: {}", args[0], cause);
}

Command::~Command() {
  if (pid_ >= 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  if (!isJudge_) return;
  // No exit code tells: a server is killed, and AddressSanitizer's code is that of a failed check.
  const std::string err = readFile(streams_.path() / "err");
  for (const char* sign :
       {"WARNING: ThreadSanitizer", "SUMMARY: AddressSanitizer", "SUMMARY: UndefinedBehavior"}) {
    if (err.find(sign) != std::string::npos)
      ADD_FAILURE() << "a sanitizer found a fault in the judge:\n" << err;
  }
}

CommandResult Command::wait() {
  int status = 0;
  waitpid(std::exchange(pid_, -1), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), readFile(streams_.path() / "out"),
          readFile(streams_.path() / "err")};
}

bool isInstalled(const std::string& program) {
  return runCommand({"sh", "-c", "command -v \"$0\"", program}).exitCode == 0;
}

void Course::addSumProblem(const std::string& name) const {
  writeTree(path() / "problems" / name, {{"1.in", "1 2\n"},
                                         {"1.ans", "3\n"},
                                         {"2.in", "2 2\n"},
                                         {"2.ans", "4\n"},
                                         {"3.in", "40 5\n"},
                                         {"3.ans", "45\n"}});
}

CommandOptions Course::options() const {
  return {.folder = path(),
          .environment = {{"XDG_CACHE_HOME", ownCache_ ? ownCache_->path() : sharedCache()}}};
}

CommandResult Course::judge(std::vector<std::string> args, const std::string& input) const {
  args.insert(args.begin(), judgeProgram());
  CommandOptions withInput = options();
  withInput.input = input;
  return runCommand(args, withInput);
}

std::string sumProgram(const std::string& expression) {
  return "#include <stdio.h>\nint main(void) {\n  int a, b;\n  if (scanf(\"%d %d\", &a, &b) != 2) return 1;\n"
         "  printf(\"%d\\n\", " +
         expression + ");\n  return 0;\n}\n";
}

}  // namespace judge
