#include "importers/import.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/flags.hpp"
#include "report/console.hpp"

namespace judge::cli {
namespace {

struct ImportFlags {
  fs::path source;
  SharedFlags shared;
};

int importSource(const ImportFlags& flags) {
  const importers::Import result =
      importers::importProblems(flags.source, flags.shared.out, flags.shared.open().settings.encoding);
  for (const std::string& warning : result.warnings) flags.shared.console.warn(warning);
  for (const fs::path& problem : result.problems) {
    if (!flags.shared.quiet()) report::printUntrusted(stdout, printableLine(problem.string()) + "\n");
  }
  if (!result.refusals.empty()) throw OperatorError("{}", joined(result.refusals, "\n"));
  return kDone;
}

Subcommand::Action defineImport(CLI::App& command) {
  const auto flags = std::make_shared<ImportFlags>();
  addPathOption(command, "SOURCE", flags->source,
                "A Gradescope autograder, a Classroom template, OSTEP tests, CodeRunner questions, VPL "
                "cases, an FPS file, or a DMOJ or Polygon problem")
      ->required();
  addSharedFlags(command, flags->shared,
                 "--problems --jobs --cache --cache-size --no-cache --time-limit --memory-limit --all "
                 "--isolation --no-fast-build");
  command.get_option("--out")->description("A new or an empty folder")->required();
  return [flags] { return importSource(*flags); };
}

const Subcommand kImportCommand{"import", "Bring in a grader or problems from another system",
                                "judge import autograder.zip --out problems/lab1", defineImport};

}  // namespace
}  // namespace judge::cli
