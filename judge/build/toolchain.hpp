#pragma once

#include "build/language.hpp"
#include "job/runner.hpp"

namespace judge::build {

/// Where a compiler leaves the program, in its working folder.
inline const std::string kProgramFile = "judge.out";

/// A language's programs as they are installed on this machine.
struct Toolchain {
  const Language* language = nullptr;
  std::vector<std::string> compile;  ///< The language's commands, each starting with an absolute path.
  std::vector<std::string> run;
  std::vector<std::string> readable;
  std::string version;   ///< What the compiler says of itself.
  std::string identity;  ///< Changes when any of the programs does.

  /// A job with this toolchain in reach.
  job::Job job(std::vector<std::string> command) const;
  /// Builds `files` in the scratch folder. `extraFlags` follow the language's own.
  job::Job compileJob(const SourceFiles& files, const sandbox::Limits& limits,
                      const std::vector<std::string>& extraFlags = {}) const;
  /// The compile command with other arguments in the place of the sources.
  std::vector<std::string> compileCommand(const std::vector<std::string>& inputs,
                                          const std::vector<std::string>& extraFlags = {}) const;
  std::vector<std::string> runCommand(const std::string& main) const;
  /// The sources that go on the command line: not one that another includes.
  std::vector<std::string> unitsAmong(const SourceFiles& files) const;
  /// In Java, adds the jars among `files`, which lie in `folder`, to the end of the command's class path.
  void addJars(std::vector<std::string>& command, const SourceFiles& files, const std::string& folder) const;
};

/// Takes the first program of each name on PATH that works in the sandbox, or else the one behind a version
/// manager's shim. If there is none it throws JudgeError, with how to install one.
Toolchain findToolchain(job::Runner& runner, const Language& language);

job::Blobs blobsOf(const SourceFiles& files);

/// A student's file name in a form that does not read as a flag or a response file.
std::string asArgument(const std::string& name);

/// Changes when a path that matches comes or goes, or is a file and changes.
std::string identityOfMatches(const std::vector<std::string>& patterns);

/// Changes when a program of this name on PATH is replaced.
std::string installedIdentity(const std::string& name);

}  // namespace judge::build
