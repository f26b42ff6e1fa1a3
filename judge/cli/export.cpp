#include "authoring/export.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/flags.hpp"
#include "report/console.hpp"

namespace judge::cli {
namespace {

struct ExportFlags {
  std::string problem;
  SharedFlags shared;
};

int exportOneProblem(const ExportFlags& flags) {
  session::Session session = flags.shared.open();
  session.loadProblems({flags.problem});
  const package::Problem& problem = session.problems[0];
  const authoring::ExportResult result = authoring::exportProblem(problem, flags.shared.out);
  for (const std::string& warning : result.warnings) flags.shared.console.warn(warning);
  if (flags.shared.quiet()) return kDone;
  report::printUntrusted(
      stdout, printable(fmt::format("{}: {}, {}\n", flags.shared.out.string(),
                                    counted(problem.tests.size(), "test"), counted(result.files, "file"))));
  return kDone;
}

Subcommand::Action defineExport(CLI::App& command) {
  const auto flags = std::make_shared<ExportFlags>();
  command.add_option("PROBLEM", flags->problem, "A path, or a name under --problems")->required();
  addSharedFlags(command, flags->shared,
                 "--jobs --cache --cache-size --no-cache --time-limit --memory-limit --all --isolation");
  command.get_option("--out")->description("The zip to write")->type_name("ZIP")->required();
  return [flags] { return exportOneProblem(*flags); };
}

const Subcommand kExportCommand{"export", "Write a problem as a self-contained Kattis package",
                                "judge export sgmaze --out sgmaze.zip", defineExport};

}  // namespace
}  // namespace judge::cli
