#include "build/shell.hpp"

#include <algorithm>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "sandbox/process.hpp"
#include "sandbox/real_paths.hpp"
#include "sandbox/sandbox.hpp"

namespace judge::build {
namespace {

/// What the programs of Debian's packages need in order to run, beyond what a build does.
const std::vector<std::string> kDataOfPrograms{
    "/usr/share/java",   "/usr/share/maven*", "/etc/maven",      "/usr/share/ant",      "/usr/share/python*",
    "/usr/share/awk",    "/usr/share/dict",   "/usr/share/misc", "/usr/share/terminfo", "/usr/share/tcltk",
    "/usr/share/octave", "/usr/share/R",      "/etc/R",          "/usr/local/bin",      "/usr/share/git-core",
    "/etc/fonts",        "/usr/share/font*"};

/// The folder of a language's own program, if that lies outside the system's.
void addToolchain(job::Job& job, std::vector<std::string>& folders, const Toolchain& tools) {
  job.toolchain += tools.identity;
  std::ranges::copy(tools.readable, std::back_inserter(job.readable));
  const fs::path program = (tools.compile.empty() ? tools.run : tools.compile).at(0);
  const std::string folder = program.parent_path();
  if (!program.is_absolute() || isOneOf(folder, {"/usr/bin", "/bin"}) || isOneOf(folder, folders)) return;
  folders.push_back(folder);
  // It holds what pip installed, such as pytest.
  if (fs::exists(program.parent_path().parent_path() / "pyvenv.cfg")) job.readable.push_back(folder);
}

/// By default it is the working folder, which a script may list or hand back.
void addTemporaryFolder(job::Job& job, sandbox::Isolation isolation) {
  static const job::Blob library{std::string(sandbox::realPathsLibrary())};
  if (isolation != sandbox::Isolation::None) job.environment["TMPDIR"] = "/tmp";
  if (isolation != sandbox::Isolation::Landlock) return;
  job.files[".bin/real-paths.so"] = library;
  job.environment["LD_PRELOAD"] = job::kFilesFolder + "/.bin/real-paths.so";
  job.environment[sandbox::kOwnTmpVariable] = job::kScratchFolder + sandbox::kOwnTmpFromScratch;
  job.environment["ASAN_OPTIONS"] = "verify_asan_link_order=0";  // Or it refuses to start behind a library.
}

/// By a shell, or by a program that starts another, such as `timeout`.
WordSet commandsSaidToBeMissing(const std::string& printed) {
  static const Pattern complaint(
      R"((?:^|\h)([\w.+-]{1,64}): (?:command )?not found$|)"
      R"((?:(?:run command|env:) ['‘]([\w.+-]{1,64})['’]|(?:^|\h)(/(?:usr|bin|opt)/\S{1,200}?)): (?:No such file|not found))");
  WordSet names;
  for (const Pattern::Match& match : complaint.findAll(printed))
    names.insert(match.groups[1] + match.groups[2] + match.groups[3]);
  return names;
}

/// The words that stand where a command does, also in a substitution or behind such a program.
std::vector<std::string> commandsCalledBy(const std::string& script) {
  // Arithmetic and comments.
  static const Pattern noCommands(R"(\(\(.{0,200}?\)\)|^\h*+#.*+)");
  static const Pattern call(
      R"((?:^|[|;&(`!]|\b(?:then|do|else|if|elif|while|until)\h)\h*+)"
      R"((?:(?:\w++=\S*+|timeout|env|exec|time|nice|stdbuf|xargs|as-student|if|then|do|else|-\S++|[\d.]++s?)\h++)*+)"
      R"(([\w./+-]++)(?!\(|\h*+=))");
  static const WordSet builtIn = wordSet(
      "elif fi for while until done case esac function cd exit export set unset read eval source . local "
      "return "
      "shift trap wait ulimit umask pushd popd declare let type command");
  std::vector<std::string> names;
  for (const Pattern::Match& match :
       call.findAll(noCommands.replaceAll(script, [](const Pattern::Groups&) { return "0"; }))) {
    if (!builtIn.contains(match.groups[1])) names.push_back(match.groups[1]);
  }
  return names;
}

}  // namespace

std::vector<std::string> dataOfBuildTools() {
  std::vector<std::string> paths;
  for (const char* data :
       {"cmake*", "*/cmake", "pkgconfig", "bison", "autoconf", "automake*", "aclocal*", "libtool", "perl*"})
    paths.push_back(fmt::format("/usr/share/{}", data));
  return paths;
}

std::string installedProgramsIdentity() {
  std::string identity;
  std::error_code absent;
  for (const char* path : {"/usr/bin", "/usr/local/bin", "/var/lib/dpkg/status"})
    identity += fmt::format("{}\n", fs::last_write_time(path, absent).time_since_epoch().count());
  return identity;
}

job::Job shellJob(Builder& builder, const std::vector<Language>& languages,
                  const std::vector<std::string>& readable) {
  job::Job job{.kind = job::JobKind::Submission,
               .environment = {{"LSAN_OPTIONS", "detect_leaks=0"}, {"USER", "student"}},
               .mayFork = true,
               .readable = dataOfBuildTools(),
               .toolchain = installedProgramsIdentity()};
  std::ranges::copy(kDataOfPrograms, std::back_inserter(job.readable));
  std::ranges::copy(readable, std::back_inserter(job.readable));
  std::vector<std::string> folders;
  for (const Language& language : languages) {
    const std::vector<fs::path> found = sandbox::findExecutables(language.compiler);
    if (found.empty()) continue;
    std::ranges::copy(language.readable, std::back_inserter(job.readable));
    job.environment.insert(language.environment.begin(), language.environment.end());
    // Finding a toolchain runs it, which those in /usr/bin do not need. Python's libraries may lie elsewhere.
    if (language.family != &kPythonFamily && fs::equivalent(found[0].parent_path(), "/usr/bin")) continue;
    try {
      addToolchain(job, folders, builder.toolchain(language));
    } catch (const UnavailableLanguage&) {
      continue;  // A line that needs it says so.
    }
  }
  std::ranges::sort(job.readable);
  job.readable.erase(std::unique(job.readable.begin(), job.readable.end()), job.readable.end());
  for (const std::string& path : readable) {
    job.toolchain += identityOfMatches({path, path + "/*", path + "/*/*", path + "/*/*/*"});
    if (fs::is_directory(path)) folders.push_back(fs::is_directory(path + "/bin") ? path + "/bin" : path);
  }
  folders.insert(folders.end(), {"/usr/bin", "/bin", "/usr/local/bin", job::kFilesFolder + "/.bin"});
  if (!sandbox::findExecutables("java").empty()) {
    // A JVM sizes its heap by the machine's memory unless it is told of the limit, as a container tells it.
    folders.insert(folders.begin(), job::kFilesFolder + "/.java");
    job.files[".java/java"] = job::Blob(R"(#!/bin/sh
PATH=${PATH#*/.java:} exec java ${JUDGE_MEMORY:+-XX:MaxRAM=$JUDGE_MEMORY -XX:MaxRAMPercentage=60} "$@"
)");
  }
  addTemporaryFolder(job, builder.isolation());
  job.environment["PATH"] = joined(folders, ":");
  // Most machines that such lines were written for have it.
  job.files[".bin/python"] = job::Blob("#!/bin/sh\nexec python3 \"$@\"\n");
  return job;
}

void setShellLimits(job::Job& job, const sandbox::Limits& limits) {
  job.limits = limits;
  job.environment["JUDGE_MEMORY"] = std::to_string(limits.memoryBytes);
}

std::optional<std::string> missingCommand(const std::string& script, const job::Job& job,
                                          const job::Outcome& outcome) {
  const WordSet unknown =
      commandsSaidToBeMissing(printable(outcome.output.text(64 * kKiB) + "\n" + outcome.errorOutput));
  if (unknown.empty()) return std::nullopt;
  const std::vector<std::string> folders = splitLines(replaced(job.environment.at("PATH"), ":", "\n"));
  for (const std::string& name : commandsCalledBy(printable(script))) {
    const auto holdsIt = [&](const std::string& folder) {
      std::error_code unreadable;
      return fs::exists(fs::path(folder) / name, unreadable);
    };
    if (unknown.contains(name) && std::ranges::none_of(folders, holdsIt) &&
        !job.files.contains(".bin/" + name))
      return name;
  }
  return std::nullopt;
}

}  // namespace judge::build
