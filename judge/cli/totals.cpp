#include "report/totals.hpp"

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "cli/flags.hpp"
#include "report/terminal.hpp"

namespace judge::cli {
namespace {

struct TotalsFlags {
  std::vector<std::string> results;
  fs::path out;
  session::Options options;
};

int addUpTotals(const TotalsFlags& flags) {
  const fs::path& term = flags.options.term;
  const report::Totals totals = report::totalsOf(
      {flags.results.begin(), flags.results.end()},
      term.empty() ? std::nullopt : std::optional(course::loadTerm(term, flags.options.encoding)),
      flags.options.encoding);
  if (flags.out.empty()) {
    report::printUntrusted(stdout, lossyText(totals.csv, ""));
  } else if (std::error_code absent; fs::is_directory(flags.out, absent)) {
    throw OperatorError("{}: is a folder; give --out a file, such as totals.csv", flags.out.string());
  } else {
    writeAtomically(flags.out, totals.csv);
  }
  if (!totals.warnings.empty())
    report::printUntrusted(stderr,
                           report::listText("Totals that are open, or lack an assignment:", totals.warnings));
  if (!totals.changes.empty()) {
    report::printUntrusted(
        stderr,
        report::listText("Grade these again with --term, so that their feedback pages and gradebooks agree:",
                         totals.changes));
  }
  return kDone;
}

Subcommand::Action defineTotals(CLI::App& command) {
  const auto flags = std::make_shared<TotalsFlags>();
  command.add_option("RESULTS", flags->results, "The results folder of each assignment")
      ->type_name("DIR")
      ->take_all()
      ->required();
  addPathOption(command, "--out", flags->out, "The CSV file to write (default: print it)")->type_name("FILE");
  addTermFlag(command, flags->options);
  addEncodingFlag(command, flags->options.encoding);
  return [flags] { return addUpTotals(*flags); };
}

const Subcommand kTotalsCommand{"totals", "Add up each student's marks over several assignments",
                                "judge totals results/lab1 results/lab2 --out totals.csv", defineTotals};

}  // namespace
}  // namespace judge::cli
