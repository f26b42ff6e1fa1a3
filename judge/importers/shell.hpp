#pragma once

#include <functional>
#include <string>
#include <vector>

namespace judge::importers {

/// A simple command in a shell script. Nothing in it is expanded.
struct ShellCommand {
  /// Without quotes and redirections, and without the assignments, `sudo` and `env` before the program.
  std::vector<std::string> words;
  std::size_t begin = 0;  ///< Of all that, in the script.
  std::size_t programBegin = 0;
  std::size_t end = 0;  ///< Before any redirection.
  int line = 1;
  bool hasSudo = false;
  bool writesFile = false;  ///< By a redirection.

  /// The last part of the first word.
  std::string program() const { return words[0].substr(words[0].rfind('/') + 1); }
  /// The file that it runs, itself or by an interpreter such as `bash` or `python3`; else the first word.
  std::string script() const;
};

/// In order, from inside conditions and loops too, but not from inside `$(...)`. Any text will do.
std::vector<ShellCommand> commandsOf(const std::string& script);

/// The script with `true` for each command that `isDropped`, and without `sudo`.
std::string withoutCommands(const std::string& script,
                            const std::function<bool(const ShellCommand&)>& isDropped);

}  // namespace judge::importers
