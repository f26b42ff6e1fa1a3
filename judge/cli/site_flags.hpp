#pragma once

#include "cli/flags.hpp"

namespace judge::cli {

constexpr double kUsualTimeoutSeconds = 60;

inline void addTimeoutFlag(CLI::App& command, double& seconds) {
  command.add_option("--timeout", seconds, "How long a site may be silent before we try again (default: 60)")
      ->type_name("SECONDS")
      ->check(numberBetween(1, 3600));
}

/// --assignment and --data, which are both required.
inline void addRecordFlags(CLI::App& command, SharedFlags& shared, fs::path& data) {
  addAssignmentFlag(command, shared);
  command.get_option("--assignment")->required();
  addPathOption(command, "--data", data, "Where the students and their work are kept")
      ->type_name("DIR")
      ->required();
}

}  // namespace judge::cli
