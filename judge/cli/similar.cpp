#include "cli/similar.hpp"

#include "base/text.hpp"
#include "cli/findings.hpp"
#include "report/console.hpp"
#include "report/results_folder.hpp"
#include "report/similarity_report.hpp"
#include "store/data_folder.hpp"

namespace judge::cli {
namespace {

struct SimilarFlags {
  ClassFlags intake;
  SharedFlags shared;
  session::SimilarOptions similar;
};

int compareClass(const CLI::App& command, SimilarFlags& flags) {
  defaultOutToAssignment(command, flags.shared);
  session::Session session = flags.shared.open(flags.intake.submissions);
  // Which of a server's attempts count depends on scores, which only a finished problem has.
  session.loadProblems({}, !store::isDataFolder(flags.intake.submissions));
  session::ClassRecord record(session, flags.intake.submissions, flags.intake.roster);
  const std::vector<Work> works = record.chooseWork(false);
  if (flags.intake.dryRun) {
    printFindings(record, works);
    return kDone;
  }
  if (const std::size_t count = record.outline().unmatched.size(); count > 0)
    session.status.note(counted(count, "file") + " left out; --dry-run lists them");
  const bool hasReport = fs::exists(flags.shared.out / report::ResultsFolder::kReport);
  const std::string summary = reportSimilar(session, record, works, flags.similar, hasReport);
  if (!flags.shared.quiet()) report::printUntrusted(stdout, summary);
  return kDone;
}

Subcommand::Action defineSimilar(CLI::App& command) {
  const auto flags = std::make_shared<SimilarFlags>();
  addClassFlags(command, flags->intake);
  addSimilarFlags(command, flags->similar);
  addAssignmentFlag(command, flags->shared);
  addSharedFlags(
      command, flags->shared,
      "--cache --cache-size --no-cache --time-limit --memory-limit --all --isolation --no-fast-build");
  command.get_option("--dry-run")->description("Show who and what was found, and compare nothing");
  command.get_option("--assignment")->description("Compare only this assignment's problems");
  command.get_option("--jobs")->description("Threads to use (default: the cores available)");
  return [&command, flags] { return compareClass(command, *flags); };
}

const Subcommand kSimilarCommand{"similar", "Show which programs of a class are alike",
                                 "judge similar download.zip --base starter/ --past last-year.zip",
                                 defineSimilar};

}  // namespace

void addSimilarFlags(CLI::App& command, session::SimilarOptions& options, CLI::Option* asked) {
  const auto addPaths = [&](const char* name, std::vector<fs::path>& paths, const char* help) {
    const auto store = [&paths](const std::vector<std::string>& given) {
      paths.assign(given.begin(), given.end());
    };
    return command.add_option_function<std::vector<std::string>>(name, store, help)
        ->type_name("PATH")
        ->allow_extra_args(false)
        ->take_all()
        ->check(CLI::Validator(CLI::ExistingPath).description(""));
  };
  for (CLI::Option* option :
       {addPaths("--base", options.base, "Starter code, which counts for nothing; repeatable"),
        addPaths("--past", options.past, "A class of an earlier year to compare with; repeatable"),
        command
            .add_option("--top", options.top,
                        "The pairs to keep for each problem, or 0 for all (default: 100)")
            ->type_name("N")
            ->check(numberBetween(0, 1e9)),
        command.add_flag("--anonymous", options.isAnonymous,
                         "Show the pairs with numbers in the place of names")}) {
    if (asked != nullptr) option->needs(asked);
  }
}

std::string reportSimilar(session::Session& session, const session::ClassRecord& record,
                          const std::vector<Work>& works, const session::SimilarOptions& options,
                          bool linksReport) {
  return report::publishSimilarity(session::findSimilar(session, record, works, options), session.options.out,
                                   linksReport);
}

}  // namespace judge::cli
