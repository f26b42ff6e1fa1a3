#include "authoring/generate.hpp"
#include "authoring/new_problem.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/flags.hpp"
#include "package/load.hpp"
#include "report/console.hpp"

namespace judge::cli {
namespace {

struct NewFlags {
  fs::path folder;
  SharedFlags shared;
};

int startProblem(const NewFlags& flags) {
  authoring::writeNewProblem(flags.folder);
  session::Session session = flags.shared.open();
  session.problems = {package::loadUnfinishedProblem(flags.folder, session.settings.encoding)};
  const authoring::Generation generation =
      authoring::generateTests(session.bench(), session.problems[0], false);
  if (flags.shared.quiet()) return kDone;
  report::printUntrusted(
      stdout, printable(fmt::format("{0}: a working problem with {1}. Make it yours:\n"
                                    "  problem.yaml, statement/   the name, the limits and the task\n"
                                    "  submissions/               a correct solution, and wrong ones\n"
                                    "  input_validators/          what a valid input is\n"
                                    "  generators/                the tests\n"
                                    "Then run `judge gen {0}` and `judge verify {0}`.\n",
                                    flags.folder.string(), counted(generation.tests, "test"))));
  return kDone;
}

Subcommand::Action defineNew(CLI::App& command) {
  const auto flags = std::make_shared<NewFlags>();
  addPathOption(command, "DIR", flags->folder, "A new or an empty folder")->required();
  addSharedFlags(command, flags->shared, "--problems --out --time-limit --memory-limit --all");
  return [flags] { return startProblem(*flags); };
}

const Subcommand kNewCommand{"new", "Start a problem that already works", "judge new problems/stretch",
                             defineNew};

}  // namespace
}  // namespace judge::cli
