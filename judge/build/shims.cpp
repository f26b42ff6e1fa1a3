#include "build/shims.hpp"

#include <fmt/core.h>

#include <optional>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "sandbox/process.hpp"

namespace judge::build {
namespace {

/// The variables that a shim sets and the manager that it calls, as `env` takes them.
using ManagerCommand = std::vector<std::string>;

/// pyenv, rbenv, asdf and others write a script that ends in `exec MANAGER exec PROGRAM`.
std::optional<ManagerCommand> managerOfScript(const std::string& script) {
  static const Pattern call(R"re(^exec (?:"([^"\n]+)"|(\S+)) exec )re");
  static const Pattern variable(R"re(^export (\w+)="([^"$\n]*)"$)re");
  const auto manager = call.find(script);
  if (!manager) return std::nullopt;
  ManagerCommand command;
  for (const Pattern::Match& match : variable.findAll(script))
    command.push_back(fmt::format("{}={}", match.groups[1], match.groups[2]));
  command.push_back(manager->groups[1] + manager->groups[2]);
  return command;
}

/// With these, a shim is the manager under another name: a link to it, or a copy beside it.
std::optional<ManagerCommand> managerOfProgram(const fs::path& shim) {
  const fs::path real = fs::canonical(shim);
  for (const char* name : {"rustup", "mise", "volta"}) {
    const fs::path manager = real.parent_path() / name;
    if (!fs::is_regular_file(manager)) continue;
    if (real.filename().string().starts_with(name) || fs::file_size(real) == fs::file_size(manager))
      return ManagerCommand{"RUSTUP_AUTO_INSTALL=0", manager};
  }
  return std::nullopt;
}

}  // namespace

std::vector<fs::path> programsBehindShims(const std::string& name) {
  std::vector<fs::path> programs;
  for (const fs::path& shim : sandbox::findExecutables(name)) {
    std::optional<ManagerCommand> command = managerOfProgram(shim);
    if (!command) command = managerOfScript(readStart(shim, 4 * kKiB));
    if (!command) continue;
    // Not in the working folder: a student's rust-toolchain.toml there could name a program of their own.
    command->insert(command->begin(), "--chdir=/");
    command->insert(command->end(), {"which", shim.filename()});
    const sandbox::ToolResult said = sandbox::runOutsideTool("/usr/bin/env", *command);
    const fs::path program(trimmed(said.output));
    if (std::error_code unusable;
        said.exitCode == 0 && program.is_absolute() && fs::is_regular_file(program, unusable))
      programs.push_back(program);
  }
  return programs;
}

}  // namespace judge::build
