#include "cli/flags.hpp"

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "report/translation.hpp"
#include "sandbox/isolation.hpp"

namespace judge::cli {
namespace {

void addPublicFlag(CLI::App& command, bool& isPublic) {
  command.add_flag("--public", isPublic, "Show only the name and verdict of a secret test, in every output");
}

CLI::Option* addFileOption(CLI::App& command, const std::string& name, fs::path& file,
                           const std::string& help) {
  return addPathOption(command, name, file, help)->type_name("FILE");
}

}  // namespace

CLI::Option* addPathOption(CLI::App& command, const std::string& name, fs::path& path,
                           const std::string& help) {
  const auto store = [&path](const std::string& text) { path = text; };
  const auto emptyMistake = [](const std::string& text) {
    return std::string(text.empty() ? "the file name is empty" : "");
  };
  return command.add_option_function<std::string>(name, store, help)->type_name("PATH")->check(emptyMistake);
}

CLI::Validator numberBetween(double least, double most) {
  const auto mistake = [=](const std::string& text) {
    const std::optional<double> number = parseNumber(text);
    if (number && *number >= least && *number <= most) return std::string();
    return fmt::format("'{}' is not a number from {} to {}", text, least, most);
  };
  return {mistake, ""};
}

void addEncodingFlag(CLI::App& command, std::string& encoding) {
  const auto encodingMistake = [](const std::string& name) {
    return isKnownEncoding(name) ? "" : "'" + name + "' is not a known encoding, such as GBK or Big5";
  };
  command.add_option("--encoding", encoding, "Of sources, answers, sheets and names that are not Unicode")
      ->type_name("NAME")
      ->check(encodingMistake);
}

void addSharedFlags(CLI::App& command, SharedFlags& flags, const std::string& except) {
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
  addEncodingFlag(command, flags.encoding);
  command.add_option("-j,--jobs", flags.workers, "Programs to run at once (default: the cores available)")
      ->type_name("N")
      ->check(numberBetween(1, 1024));
  addPathOption(command, "--cache", flags.cache, "The cache (default: $XDG_CACHE_HOME/judge)")
      ->type_name("DIR");
  addNumber(
      "--cache-size", "MIB", 1, 1e9, [&](double mib) { flags.cacheBytes = mib * kMiB; },
      "The most that the cache keeps (default: 5120)");
  command.add_flag("--no-cache", flags.noCache, "Reuse nothing from earlier runs, and keep nothing");
  command.add_flag("--no-fast-build", flags.noFastBuild, "Build and start programs by the plain commands");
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
  const CLI::Validator modes = CLI::IsMember({"namespaces", "landlock", "none"});
  // CLI11 checks the environment for every command, and not only for the one that was given.
  const auto modeMistake = [&command, modes](std::string& name) {
    return command.parsed() ? modes(name) : "";
  };
  command
      .add_option_function<std::string>("--isolation", storeIsolation,
                                        "The sandbox (default: the strongest here)")
      ->type_name("MODE")
      ->envname("JUDGE_ISOLATION")
      ->check(CLI::Validator(modeMistake, modes.get_description()));
  command.add_flag("-q,--quiet", flags.console.quiet, "Print only warnings and failed checks");
  for (const std::string& name : splitWords(except)) command.remove_option(command.get_option(name));
}

void addClassFlags(CLI::App& command, ClassFlags& flags) {
  addPathOption(command, "SUBMISSIONS", flags.submissions,
                "A folder, or the course site's download (default: submissions)");
  command.add_flag("--dry-run", flags.dryRun, "Show who and what was found, and grade nothing");
  addPathOption(command, "--roster", flags.roster, "Add the students of this CSV file who handed in nothing")
      ->type_name("FILE");
}

void addAssignmentFlag(CLI::App& command, SharedFlags& flags) {
  addFileOption(command, "--assignment", flags.assignment,
                "Give marks by this file's points, deadline and decisions");
}

CLI::Option* addTermFlag(CLI::App& command, session::Options& options) {
  return addFileOption(command, "--term", options.term, "The term's weights and free late days");
}

void defaultOutToAssignment(const CLI::App& command, SharedFlags& flags) {
  if (!flags.assignment.empty() && command.count("--out") == 0) flags.out /= flags.assignment.stem();
}

void addLanguageFlag(CLI::App& command, std::string& language) {
  command.add_option("--lang", language, "The language of explanations and feedback pages (default: en)")
      ->type_name("CODE")
      ->transform(CLI::IsMember(report::pageLanguages(), CLI::ignore_case));
}

void addExplainFlags(CLI::App& command, explain::ExplainOptions& options) {
  command.add_flag("--explain", options.enabled,
                   "Say why a program fails, with its line and a small input that is in no secret test");
  command.add_flag_callback(
      "--no-repair", [&options] { options.repairs = false; },
      "With --explain, try no small edits, which saves most of its time");
  addLanguageFlag(command, options.language);
}

void addReportFlags(CLI::App& command, report::ReportFlags& flags) {
  const auto storePercent = [&flags](const std::string& text) { flags.failUnder = parseNumber(text); };
  command
      .add_option_function<std::string>("--fail-under", storePercent,
                                        "Exit with 1 if the class earns less than this share of its points")
      ->type_name("PERCENT")
      ->check(numberBetween(0, 100));
  addFileOption(command, "--expect", flags.expect,
                "List the marks that differ from this earlier summary.json, and exit with 1 if any does");
  CLI::Option* gradebook = addFileOption(command, "--gradebook", flags.gradebook,
                                         "Fill the marks into a copy of this sheet from Canvas or Moodle");
  command
      .add_option("--gradebook-column", flags.gradebookColumn,
                  "The gradebook's column for each student's total")
      ->type_name("HEADING")
      ->needs(gradebook);
  addPublicFlag(command, flags.isPublic);
}

void addVerdictFlags(CLI::App& command, report::VerdictFlags& flags) {
  command.add_flag("--json", flags.json, "Print the verdict as JSON, and nothing else");
  addFileOption(command, "--gradescope", flags.gradescope,
                "Also write Gradescope's results.json to this file");
  addPublicFlag(command, flags.isPublic);
}

}  // namespace judge::cli
