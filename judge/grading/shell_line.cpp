#include "grading/shell_line.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "build/shell.hpp"

namespace judge::grading {
namespace {

job::Blob launcherOf(const job::Job& start, job::Job& shell) {
  std::vector<std::string> command = start.command;
  // What watches the program must not watch the other commands of the line.
  if (const auto preload = start.environment.find("LD_PRELOAD"); preload != start.environment.end())
    command.insert(command.begin(), {"/usr/bin/env", "LD_PRELOAD=" + preload->second});
  for (const auto& [name, file] : start.files) {
    if (command == std::vector{(fs::path(job::kFilesFolder) / name).string()}) return file;
  }
  std::string script = "#!/bin/sh\nexec";
  for (std::size_t at = 0; at < command.size(); ++at) {
    shell.environment[fmt::format("PROGRAM_WORD_{}", at)] = command[at];
    script += fmt::format(R"( "$PROGRAM_WORD_{}")", at);
  }
  return job::Blob(script + R"( "$@")" + "\n");
}

}  // namespace

bool hasShellLines(const package::Problem& problem) {
  return std::ranges::any_of(
      problem.tests, [](const package::TestCase& test) { return !test.traits().effects.shellLine.empty(); });
}

job::Blobs folderOfWork(const ProblemSetup& setup, const build::Program& program, const job::Job& start,
                        job::Job& shell) {
  job::Blobs folder = program.tree;
  for (const auto& [name, file] : start.scratch) job::putFile(folder, name, file);
  if (start.command.empty()) return folder;
  for (const auto& [name, file] : start.files) {
    if (job::isFree(shell.files, name)) shell.files[name] = file;
    // So `java Main` finds its classes.
    if (name.ends_with(".class") && job::isFree(folder, name)) folder[name] = file;
  }
  for (const auto& [name, value] : start.environment) {
    if (name != "LD_PRELOAD") shell.environment.emplace(name, value);
  }
  shell.toolchain += start.toolchain;
  const package::Problem& problem = setup.problem();
  const std::string& made = problem.rules.madeProgram;
  job::putFile(folder, made.empty() ? problem.name : made, launcherOf(start, shell));
  return folder;
}

job::Job shellLineJob(const ProblemSetup& setup, const build::Program& program, const job::Job& start,
                      const std::string& line) {
  job::Job job = setup.shellJob();
  job.command = {"/bin/bash", "-c", line, "bash"};
  job.isRoomy = true;
  build::setShellLimits(job, start.limits);
  job.scratch = folderOfWork(setup, program, start, job);
  return job;
}

std::string shellScriptsAmong(const job::Blobs& files) {
  constexpr std::size_t kLongestScript = 256 * kKiB;
  std::string scripts;
  for (const auto& [name, file] : files) {
    const std::string start = file.text(80);
    if (name.ends_with(".sh") ||
        (start.starts_with("#!") && contains(start.substr(0, start.find('\n')), "sh")))
      scripts += "\n" + file.text(kLongestScript);
  }
  return scripts;
}

void requireCommands(const ProblemSetup& setup, const std::string& script, const job::Job& job,
                     const job::Outcome& outcome) {
  // Any other module may be the student's own.
  for (const std::string tool : {"pytest", "flake8", "pylint", "mypy", "coverage"}) {
    if (!contains(script, "-m " + tool) || !contains(outcome.errorOutput, ": No module named " + tool))
      continue;
    job::Job probe = setup.shellJob();
    probe.command = {"/bin/bash", "-c", "python3 -c 'import " + tool + "'"};
    if (!setup.execution().runner.run(probe).succeeded())
      throw JudgeError("the tests need {}, which the first python3 on PATH does not have", tool);
  }
  if (const std::optional<std::string> name = build::missingCommand(script, job, outcome))
    throw JudgeError("the tests need `{}`, which is not installed, or not in a `readable` folder", *name);
}

}  // namespace judge::grading
