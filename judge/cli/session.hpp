#pragma once

#include "cli/command.hpp"
#include "cli/options.hpp"
#include "grading/grader.hpp"

namespace judge::cli {

/// The flags that every command that runs programs takes.
struct SharedFlags {
  fs::path problems = "problems";
  fs::path out = "results";
  int workers = availableCores();
  fs::path cache;  ///< Empty for the default.
  std::int64_t cacheBytes = job::kDefaultCacheBytes;
  bool noCache = false;
  fs::path config;  ///< Empty to look for a judge.yaml.
  std::optional<sandbox::Isolation> isolation;
  grading::GradingOptions grading;
  bool quiet = false;

  /// Empty with --no-cache.
  fs::path cacheFolder() const;
};

void addSharedFlags(CLI::App& command, SharedFlags& flags);

/// Prints a warning on stderr.
void warn(std::string_view text);

/// Where the named problems are, or all of them if none is named.
std::vector<fs::path> problemPaths(const SharedFlags& flags, const std::vector<std::string>& names);

/// The named problems, or all of them, with their warnings printed. It reports every broken one at once.
std::vector<package::Problem> loadProblems(const SharedFlags& flags, const std::vector<std::string>& names,
                                           package::Problem (*load)(const fs::path&) = nullptr);

/// From --config, else the first judge.yaml beside `classPath`, in the working folder or beside the problems.
grading::Settings settingsFor(const SharedFlags& flags, const fs::path& classPath = {});

/// Sets up the sandbox and the cache. Programs can read nothing of `problems`, `work` or the flags' folders.
std::unique_ptr<grading::Workbench> openWorkbench(const SharedFlags& flags, grading::Settings settings,
                                                  const std::vector<package::Problem>& problems,
                                                  const fs::path& work = {});

}  // namespace judge::cli
