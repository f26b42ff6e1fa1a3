#include "git/command.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/words.hpp"
#include "git/address.hpp"
#include "sandbox/process.hpp"

namespace judge::git {
namespace {

constexpr std::int64_t kMostMemory = kGiB;
constexpr std::int64_t kMostCpuSeconds = 120;

bool isPassedOn(const std::string& name, bool isTeachers) {
  // These would lead into another repository, or open a window with a question.
  static const WordSet unwanted = wordSet(
      "GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES "
      "GIT_INDEX_FILE GIT_NAMESPACE GIT_SHALLOW_FILE GIT_GRAFT_FILE GIT_QUARANTINE_PATH SSH_ASKPASS "
      "JUDGE_SITE_TOKEN");
  if (!isTeachers) return name == "PATH" || name == "LD_LIBRARY_PATH" || name == "GIT_EXEC_PATH";
  if (name == "GIT_ASKPASS") return std::getenv("VSCODE_GIT_ASKPASS_MAIN") == nullptr;
  return !unwanted.contains(name);
}

std::vector<std::string> environmentFor(bool isTeachers) {
  std::map<std::string, std::string> variables{{"LC_ALL", "C"},
                                               {"GIT_TERMINAL_PROMPT", "0"},
                                               {"GCM_INTERACTIVE", "never"},
                                               {"SSH_ASKPASS_REQUIRE", "never"},
                                               {"GIT_NO_REPLACE_OBJECTS", "1"}};
  if (!isTeachers) variables["GIT_CONFIG_NOSYSTEM"] = "1";
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::size_t sign = text.find('=');
    if (sign != std::string::npos && isPassedOn(text.substr(0, sign), isTeachers))
      variables.try_emplace(text.substr(0, sign), text.substr(sign + 1));
  }
  std::vector<std::string> all;
  all.reserve(variables.size());
  for (const auto& [name, value] : variables) all.push_back(fmt::format("{}={}", name, value));
  return all;
}

const fs::path& gitProgram() {
  static const std::vector<fs::path> found = sandbox::findExecutables("git");
  if (found.empty()) throw JudgeError("git is not installed");
  return found.front();
}

int awaitEnd(sandbox::Process& process, const Command& command) {
  const auto end = std::chrono::steady_clock::now() + command.mostTime;
  try {
    const OnInterrupt stop([&] { process.kill(); });
    while (!process.endsWithin(std::chrono::milliseconds(200))) {
      if (command.watch) command.watch();
      if (std::chrono::steady_clock::now() > end)
        throw JudgeError("git took more than the limit of {} seconds", command.mostTime.count());
    }
  } catch (...) {
    process.kill();
    throw;
  }
  return process.wait();
}

}  // namespace

std::string Finished::cause() const {
  std::vector<std::string> lines;
  for (const std::string& line : splitLines(withoutSecrets(errors))) {
    // After an empty line, git has only advice.
    if (trimmed(line).empty() && !lines.empty()) break;
    if (!wordsOf(replaced(line, "remote:", "")).empty()) lines.push_back(replaced(line, "fatal: ", ""));
  }
  return lines.empty() ? "git was stopped, perhaps at a limit"
                       : printableLine(shortened(joined(lines, "; "), 400));
}

std::string Finished::output() const {
  if (!isDone) throw JudgeError("{}", cause());
  return readFile(outputFile());
}

Finished run(const Command& command) {
  Finished finished;
  const fs::path& folder = finished.folder->path();
  writeFile(folder / "input", command.input);
  const auto stream = [&](const char* name) {
    UniqueFd file(open((folder / name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (!file) throw JudgeError("{}: {}", folder / name, lastError());
    return file;
  };
  std::vector<std::string> arguments{"--git-dir=" + fs::absolute(command.repository).string()};
  arguments.insert(arguments.end(), command.arguments.begin(), command.arguments.end());
  sandbox::Process process(gitProgram(), arguments,
                           {stream("input").get(), stream("output").get(), stream("errors").get()},
                           sandbox::Restraints{environmentFor(command.isTeachers), kMostMemory,
                                               command.mostFileBytes, kMostCpuSeconds});
  const int exitCode = awaitEnd(process, command);
  finished.isDone = exitCode == 0;
  finished.wroteTooMuch = exitCode == 128 + SIGXFSZ;
  finished.errors = readStart(folder / "errors", 64 * kKiB);
  return finished;
}

void makeRepository(const fs::path& folder, const std::string& extensions) {
  for (const char* part : {"objects", "refs"}) fs::create_directories(folder / part);
  // Those two indexes could give other dates and parents than the commits have.
  writeAtomically(folder / "config",
                  "[core]\nrepositoryformatversion = 1\nbare = true\ncommitGraph = false\n"
                  "multiPackIndex = false\n[extensions]\n" +
                      extensions);
  writeAtomically(folder / "HEAD", "ref: refs/heads/fetched\n");
}

}  // namespace judge::git
