#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <map>
#include <string>

namespace judge::cli {

/// The exit codes.
enum Exit { kDone = 0, kCheckFailed = 1, kBadUsage = 2, kJudgeFailed = 3 };

/// One of the judge's commands. Its file registers it with a constant of this type.
struct Subcommand {
  /// Runs the command once its flags are parsed, and returns the exit code.
  using Action = std::function<int()>;

  Subcommand(const char* name, const char* whatItDoes, const char* anExample, Action (*addFlags)(CLI::App&))
      : summary(whatItDoes), example(anExample), define(addFlags) {
    all()[name] = this;
  }

  static std::map<std::string, const Subcommand*>& all() {
    static std::map<std::string, const Subcommand*> registered;
    return registered;
  }

  const char* summary;
  const char* example;
  Action (*define)(CLI::App& command);
};

}  // namespace judge::cli
