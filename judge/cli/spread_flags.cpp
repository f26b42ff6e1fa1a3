#include "cli/spread_flags.hpp"

#include <set>

#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::cli {
namespace {

// These list the exceptions, so that a new flag of `grade` reaches every task and must agree between shards.
const std::set<std::string> kWholeClassFlags{"--fail-under", "--expect", "--gradebook", "--gradebook-column"};
const std::set<std::string> kFlagsOfEachTask{"--shard",      "--slurm", "--slurm-shards", "--slurm-arg",
                                             "--slurm-plan", "--out",   "--jobs",         "--quiet"};
const std::set<std::string> kSimilarFlags{"--similar", "--base", "--past", "--top", "--anonymous"};
const std::set<std::string> kFlagsThatMayDiffer{"SUBMISSIONS",  "--problems",     "--config",     "--roster",
                                                "--time-limit", "--memory-limit", "--isolation",  "--cache",
                                                "--cache-size", "--no-cache",     "--assignment", "--term"};

std::string longNameOf(const CLI::Option& option) {
  return option.get_lnames().empty() ? option.get_name() : "--" + option.get_lnames().front();
}

std::vector<const CLI::Option*> optionsForTasks(const CLI::App& command) {
  return command.get_options([](const CLI::Option* option) {
    const std::string name = longNameOf(*option);
    return option->count() > 0 && !kWholeClassFlags.contains(name) && !kFlagsOfEachTask.contains(name) &&
           !kSimilarFlags.contains(name);
  });
}

std::vector<std::string> wordsOf(const CLI::Option& option) {
  const std::string name = longNameOf(option);
  if (option.get_items_expected_max() == 0)
    return option.as<bool>() ? std::vector{name} : std::vector<std::string>();
  std::vector<std::string> words;
  for (const std::string& value : option.reduced_results()) {
    if (option.nonpositional()) words.push_back(name);
    // Only a path is positional, and it must not look like a flag.
    words.push_back(option.nonpositional() ? value : (fs::path(".") / value).string());
  }
  return words;
}

std::string shardMistake(const std::string& text) {
  if (cluster::parseShard(text)) return "";
  return fmt::format("'{}' is not I/N, with I from 1 to N and N at most {}", text, cluster::kMostShards);
}

}  // namespace

void addSpreadFlags(CLI::App& command, SpreadFlags& flags) {
  const auto storeShard = [&](const std::string& text) {
    flags.shard = cluster::parseShard(text);
    for (const std::string& name : kWholeClassFlags) {
      if (command.count(name) > 0)
        throw OperatorError("{} needs the whole class: give it to `judge merge`", name);
    }
  };
  CLI::Option* shard =
      command.add_option_function<std::string>("--shard", storeShard, "Grade part I of N, for `judge merge`")
          ->type_name("I/N")
          ->check(shardMistake);
  CLI::Option* slurm =
      command.add_flag("--slurm", flags.slurm, "Grade on a Slurm cluster, and merge")->excludes(shard);
  command
      .add_option("--slurm-shards", flags.slurmShards,
                  "Tasks in the job array (default: one for every 25 submissions, at most 100)")
      ->type_name("N")
      ->check(CLI::Range(1, cluster::kMostShards).description(""))
      ->needs(slurm);
  command
      .add_option("--slurm-arg", flags.slurmArguments,
                  "An option for sbatch, such as --partition=short; repeatable")
      ->type_name("OPTION")
      ->allow_extra_args(false)
      ->take_all()
      ->needs(slurm);
  addPathOption(command, "--slurm-plan", flags.slurmPlan, "")->group("")->needs(shard);
}

cluster::SlurmOptions slurmOptionsOf(const CLI::App& command, const SpreadFlags& flags) {
  cluster::SlurmOptions options{flags.slurmShards, flags.slurmArguments};
  if (const CLI::Option* jobs = command.get_option("--jobs"); jobs->count() > 0)
    options.sbatch.insert(options.sbatch.begin(), fmt::format("--cpus-per-task={}", jobs->as<int>()));
  for (const CLI::Option* option : optionsForTasks(command)) {
    for (std::string& word : wordsOf(*option)) options.task.push_back(std::move(word));
  }
  return options;
}

std::string flagsForFingerprint(const CLI::App& command) {
  std::vector<std::string> words;
  for (const CLI::Option* option : optionsForTasks(command)) {
    if (kFlagsThatMayDiffer.contains(longNameOf(*option))) continue;
    for (std::string& word : wordsOf(*option)) words.push_back(std::move(word));
  }
  return joined(words, " ");
}

}  // namespace judge::cli
