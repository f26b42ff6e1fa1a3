#include "cli/session.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "package/load.hpp"
#include "report/console.hpp"
#include "sandbox/isolation.hpp"

namespace judge::cli {
namespace {

fs::path pathFromEnvironment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value == '/' ? value : "";
}

std::vector<fs::path> pathsToHide(const SharedFlags& flags, const std::vector<package::Problem>& problems,
                                  const fs::path& work) {
  std::vector<fs::path> hidden{flags.problems,
                               flags.out,
                               flags.cacheFolder(),
                               work,
                               fs::current_path(),
                               temporaryPath().parent_path(),
                               pathFromEnvironment("HOME")};
  for (const package::Problem& problem : problems) {
    hidden.push_back(problem.origin);
    // Its links may lead anywhere.
    std::error_code unreadable;
    for (fs::recursive_directory_iterator entry(problem.root, unreadable), end; entry != end;
         entry.increment(unreadable)) {
      if (entry->is_symlink() && isWithin(entry->path(), problem.root / "data"))
        hidden.push_back(entry->path());
    }
    for (const package::TestCase& test : problem.tests) {
      for (const fs::path& file : {test.storedInput, test.storedAnswer}) {
        if (fs::is_symlink(file, unreadable)) hidden.push_back(file);
      }
    }
    for (const package::ExampleSubmission& example : problem.examples) hidden.push_back(example.program.path);
  }
  return hidden;
}

}  // namespace

fs::path SharedFlags::cacheFolder() const {
  if (noCache || !cache.empty()) return noCache ? "" : cache;
  if (const fs::path base = pathFromEnvironment("XDG_CACHE_HOME"); !base.empty()) return base / "judge";
  const fs::path home = pathFromEnvironment("HOME");
  return home.empty() ? "" : home / ".cache/judge";
}

void addSharedFlags(CLI::App& command, SharedFlags& flags) {
  const auto addNumber = [&](const char* name, const char* unit, double least, double most,
                             const std::function<void(const double&)>& store, const char* help) {
    command.add_option_function<double>(name, store, help)
        ->type_name(unit)
        ->check(numberBetween(least, most));
  };
  addPathOption(command, "--problems", flags.problems, "The folder of problems (default: problems)")
      ->type_name("DIR");
  addPathOption(command, "--out", flags.out, "Where results go (default: results)");
  addPathOption(command, "--config", flags.config, "The judge.yaml to use")->type_name("FILE");
  command.add_option("-j,--jobs", flags.workers, "Programs to run at once (default: the cores available)")
      ->type_name("N")
      ->check(numberBetween(1, 1024));
  addPathOption(command, "--cache", flags.cache, "The cache (default: $XDG_CACHE_HOME/judge)")
      ->type_name("DIR");
  addNumber(
      "--cache-size", "MIB", 1, 1e9, [&](double mib) { flags.cacheBytes = mib * kMiB; },
      "The most that the cache keeps (default: 5120)");
  command.add_flag("--no-cache", flags.noCache, "Reuse nothing from earlier runs, and keep nothing");
  addNumber(
      "--time-limit", "SECONDS", 0.001, 86400, [&](double seconds) { flags.grading.timeSeconds = seconds; },
      "CPU time for each test, in place of the problem's");
  addNumber(
      "--memory-limit", "MIB", 1, 1048576, [&](double mib) { flags.grading.memoryBytes = mib * kMiB; },
      "Memory for each test, in place of the problem's");
  command.add_flag("--all", flags.grading.runAll, "Skip no test after a timeout");
  const auto storeIsolation = [&](const std::string& name) {
    for (const sandbox::Isolation isolation : sandbox::kIsolations) {
      if (nameOf(isolation) == name) flags.isolation = isolation;
    }
  };
  command
      .add_option_function<std::string>("--isolation", storeIsolation,
                                        "The sandbox (default: the strongest here)")
      ->type_name("MODE")
      ->envname("JUDGE_ISOLATION")
      ->check(CLI::IsMember({"namespaces", "landlock", "none"}));
  command.add_flag("-q,--quiet", flags.quiet, "Print only warnings and failed checks");
}

void warn(std::string_view text) {
  report::printUntrusted(stderr, fmt::format("warning: {}\n", printable(text)));
}

std::vector<fs::path> problemPaths(const SharedFlags& flags, const std::vector<std::string>& names) {
  std::vector<fs::path> paths =
      names.empty() ? package::listProblems(flags.problems) : std::vector<fs::path>();
  for (const std::string& name : names) paths.push_back(package::findProblem(name, flags.problems));
  return paths;
}

std::vector<package::Problem> loadProblems(const SharedFlags& flags, const std::vector<std::string>& names,
                                           package::Problem (*load)(const fs::path&)) {
  std::vector<package::Problem> problems;
  std::vector<std::string> faults;
  for (const fs::path& path : problemPaths(flags, names)) {
    try {
      problems.push_back(load != nullptr ? load(path) : package::loadProblem(path));
      for (const std::string& warning : problems.back().warnings) warn(warning);
    } catch (const OperatorError& error) {
      faults.emplace_back(error.what());
    }
  }
  if (!faults.empty()) throw OperatorError("{}", joined(faults, "\n"));
  return problems;
}

grading::Settings settingsFor(const SharedFlags& flags, const fs::path& classPath) {
  if (!flags.config.empty()) return grading::loadSettings(flags.config);
  const auto beside = [](const fs::path& path) { return (path / "..").lexically_normal(); };
  for (const fs::path& folder :
       {classPath.empty() ? "." : beside(classPath), fs::path("."), beside(flags.problems)}) {
    std::error_code unreadable;
    std::vector<fs::path> found;
    for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
      const std::string name = lowerAscii(entry.path().filename().string());
      if (name == "judge.yaml" || name == "judge.yml") found.push_back(entry.path().lexically_normal());
    }
    if (found.size() > 1) throw OperatorError("{} and {}: keep one", found[0].string(), found[1].string());
    if (!found.empty()) return grading::loadSettings(found[0]);
  }
  return grading::loadSettings({});
}

std::unique_ptr<grading::Workbench> openWorkbench(const SharedFlags& flags, grading::Settings settings,
                                                  const std::vector<package::Problem>& problems,
                                                  const fs::path& work) {
  const job::RunnerOptions options{sandbox::chooseIsolation(flags.isolation), flags.cacheFolder(),
                                   flags.cacheBytes, pathsToHide(flags, problems, work)};
  if (options.isolation == sandbox::Isolation::None)
    warn("no isolation: programs can read and change all that you can");
  return std::make_unique<grading::Workbench>(std::move(settings), options, flags.workers);
}

}  // namespace judge::cli
