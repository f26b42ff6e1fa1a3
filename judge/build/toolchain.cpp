#include "build/toolchain.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "build/shims.hpp"
#include "sandbox/process.hpp"
#include "sandbox/visibility.hpp"
#include "source/provided.hpp"

namespace judge::build {
namespace {

using Expansions = std::map<std::string, std::vector<std::string>>;

/// A placeholder that is a whole word becomes as many words as it has values.
std::vector<std::string> expand(const std::vector<std::string>& words, const Expansions& values) {
  std::vector<std::string> command;
  for (std::string word : words) {
    if (const auto whole = values.find(word); whole != values.end()) {
      command.insert(command.end(), whole->second.begin(), whole->second.end());
      continue;
    }
    for (const auto& [name, value] : values) word = replaced(std::move(word), name, joined(value, " "));
    command.push_back(std::move(word));
  }
  return command;
}

bool sanitizes(const std::vector<std::string>& flags) {
  return std::ranges::any_of(flags, [](const std::string& flag) { return flag.starts_with("-fsanitize="); });
}

/// Replaces the command's first word with the program's path, and adds the program to the toolchain.
void locate(job::Runner& runner, Toolchain& toolchain, std::vector<std::string>& command) {
  const Language& language = *toolchain.language;
  if (command.empty() || (command[0].starts_with('{') && command[0] != "{compiler}")) return;
  const std::string name = command[0] == "{compiler}" ? language.compiler : command[0];
  std::string fault = fmt::format("{} is not installed", name);
  std::vector<fs::path> candidates = sandbox::findExecutables(name);
  const std::size_t onPath = candidates.size();
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const fs::path candidate = candidates[index];
    Toolchain trial = toolchain;
    for (const std::string& path : sandbox::installationOf(candidate)) {
      if (std::count(trial.readable.begin(), trial.readable.end(), path) == 0) trial.readable.push_back(path);
    }
    trial.identity += installedIdentity(index < onPath ? name : candidate.string());
    job::Job job = trial.job({candidate});
    job.command.insert(job.command.end(), language.version.begin(), language.version.end());
    job::Outcome outcome;
    try {
      outcome = runner.run(job, &job::Outcome::succeeded);
    } catch (const JudgeError& error) {
      outcome.errorOutput = error.what();
    }
    const std::string said = outcome.output.text(4 * kKiB) + outcome.errorOutput;
    if (outcome.succeeded()) {
      if (toolchain.version.empty()) toolchain.version = said;
      toolchain.identity = trial.identity + said;
      toolchain.readable = trial.readable;
      command[0] = candidate;
      return;
    }
    fault = fmt::format(
        "`{}` fails in the sandbox ({}); check 'compiler', 'version' and 'readable' in judge.yaml",
        joined(job.command, " "), printableLine(shortened(trimmed(said), 200)));
    if (index + 1 == onPath) std::ranges::copy(programsBehindShims(name), std::back_inserter(candidates));
  }
  if (!language.install.empty()) fault += fmt::format("; to install it, run `{}`", language.install);
  throw UnavailableLanguage("cannot judge {}: {}", language.name, fault);
}

std::string fileIdentity(const fs::path& file) {
  return fmt::format("{} {} {}\n", file.string(), fs::file_size(file),
                     fs::last_write_time(file).time_since_epoch().count());
}

/// Changes when a library is installed or removed, so that a failure for want of one is not kept.
std::string librariesIdentity(const Toolchain& toolchain) {
  std::vector<std::string> patterns = toolchain.language->family->libraryPatterns;
  for (const std::string& path : toolchain.readable) {
    for (const char* below : {"", "/*", "/*-packages/*", "/python3*/*-packages/*"})
      patterns.push_back(path + below);
  }
  return identityOfMatches(patterns);
}

}  // namespace

job::Blobs blobsOf(const SourceFiles& files) {
  job::Blobs blobs;
  for (const SourceFile& file : files) blobs.insert_or_assign(file.name, job::Blob(file.text));
  return blobs;
}

std::string asArgument(const std::string& name) {
  return name.starts_with('-') || name.starts_with('@') ? "./" + name : name;
}

std::string installedIdentity(const std::string& name) {
  std::string identity;
  for (const fs::path& program : sandbox::findExecutables(name))
    identity += fileIdentity(fs::canonical(program));
  return identity;
}

std::string identityOfMatches(const std::vector<std::string>& patterns) {
  std::string listing;
  std::error_code unreadable;
  for (const fs::path& path : sandbox::existingMatches(patterns)) {
    listing += fs::is_regular_file(path, unreadable) ? fileIdentity(path) : path.string() + "\n";
  }
  return sha256(listing);
}

Toolchain findToolchain(job::Runner& runner, const Language& language) {
  Toolchain toolchain{&language, language.compile, language.run, language.readable};
  locate(runner, toolchain, toolchain.compile);
  locate(runner, toolchain, toolchain.run);
  for (const std::string& helper : language.family->helperPrograms)
    toolchain.identity += installedIdentity(helper);
  toolchain.identity += librariesIdentity(toolchain);
  return toolchain;
}

job::Job Toolchain::job(std::vector<std::string> command) const {
  std::map<std::string, std::string> environment = language->environment;
  // LeakSanitizer needs ptrace, which the sandbox refuses, so it would fail every program as it ends.
  if (sanitizes(language->flags)) environment.emplace("LSAN_OPTIONS", "detect_leaks=0");
  return {.kind = job::JobKind::Build,
          .command = std::move(command),
          .environment = std::move(environment),
          .mayFork = language->mayFork,
          .readable = readable,
          .toolchain = identity};
}

std::vector<std::string> Toolchain::compileCommand(const std::vector<std::string>& inputs,
                                                   const std::vector<std::string>& extraFlags) const {
  std::vector<std::string> flags = language->flags;
  flags.insert(flags.end(), extraFlags.begin(), extraFlags.end());
  // Where address randomisation stays on, as in Docker, a relocated program can land in a sanitizer's memory.
  if (language->family->isNative && sanitizes(flags)) flags.emplace_back("-no-pie");
  return expand(compile, {{"{standard}", {language->standard}},
                          {"{flags}", flags},
                          {"{sources}", inputs},
                          {"{main}", {inputs.empty() ? "" : inputs.front()}},
                          {"{folder}", {"."}},
                          {"{program}", {kProgramFile}}});
}

job::Job Toolchain::compileJob(const SourceFiles& files, const sandbox::Limits& limits,
                               const std::vector<std::string>& extraFlags) const {
  std::vector<std::string> inputs = unitsAmong(files);
  std::transform(inputs.begin(), inputs.end(), inputs.begin(), asArgument);
  job::Job build = job(compileCommand(inputs, extraFlags));
  addJars(build.command, files, ".");
  build.scratch = blobsOf(files);
  build.limits = limits;
  build.keepScratch = true;
  return build;
}

std::vector<std::string> Toolchain::unitsAmong(const SourceFiles& files) const {
  const std::vector<std::string> sources = language->sourcesAmong(files);
  return language->family->isNative ? source::withoutIncluded(sources, files) : sources;
}

void Toolchain::addJars(std::vector<std::string>& command, const SourceFiles& files,
                        const std::string& folder) const {
  std::string jars;
  for (const SourceFile& file : files) {
    if (lowerExtension(file.name) == ".jar") jars += fmt::format(":{}/{}", folder, file.name);
  }
  if (language->family != &kJavaFamily || jars.empty() || command.empty()) return;
  const auto flag = std::find_if(command.begin(), command.end() - 1, [](const std::string& word) {
    return isOneOf(word, {"-cp", "-classpath", "--class-path"});
  });
  if (flag != command.end() - 1) {
    flag[1] += jars;
  } else {
    command.insert(command.begin() + 1, {"-cp", folder + jars});
  }
}

std::vector<std::string> Toolchain::runCommand(const std::string& main) const {
  return expand(run, {{"{standard}", {language->standard}},
                      {"{flags}", language->flags},
                      {"{main}", {main}},
                      {"{folder}", {job::kFilesFolder}},
                      {"{program}", {job::kFilesFolder + "/" + kProgramFile}}});
}

}  // namespace judge::build
