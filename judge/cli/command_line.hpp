#pragma once

// This folder turns flags into calls, and results into text and an exit code. It has no rules of its own.
// main() calls runCommandLine(), which calls one Subcommand. Each command is one file, which registers itself
// (command.hpp) and takes the flags that it shares with others from flags.hpp.

namespace judge::cli {

/// Returns the exit code.
int runCommandLine(int argc, char** argv);

}  // namespace judge::cli
