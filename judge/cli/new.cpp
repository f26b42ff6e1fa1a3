#include "authoring/generate.hpp"
#include "authoring/new_problem.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/flags.hpp"
#include "package/layout.hpp"
#include "package/load.hpp"
#include "report/console.hpp"

namespace judge::cli {
namespace {

struct NewFlags {
  fs::path folder;
  std::string kind;
  std::string language;
  SharedFlags shared;
};

int startLab(const NewFlags& flags) {
  const std::string kind = flags.kind.empty() ? "stdio" : flags.kind;
  authoring::writeNewProblem(flags.folder, kind, flags.language.empty() ? "cpp" : flags.language);
  if (flags.shared.quiet()) return kDone;
  std::string text = fmt::format("{}: a working lab. Make it yours:\n", flags.folder.string());
  for (const fs::path& file : package::filesUnder(flags.folder))
    text += "  " + file.lexically_relative(flags.folder).string() + "\n";
  report::printUntrusted(
      stdout, printable(fmt::format("{}Then run `judge verify {}`.\n", text, flags.folder.string())));
  return kDone;
}

int startProblem(const NewFlags& flags) {
  if (!flags.kind.empty() || !flags.language.empty()) return startLab(flags);
  authoring::writeNewProblem(flags.folder, "", "");
  session::Session session = flags.shared.open();
  session.problems = {package::loadUnfinishedProblem(flags.folder, session.settings.encoding)};
  const authoring::Generation generation =
      authoring::generateTests(session.execution(), session.problems[0], false);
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
  command
      .add_option("--kind", flags->kind,
                  "Make a lab, tested by its input and output, by unit tests or as a command (default: a "
                  "contest problem)")
      ->check(CLI::IsMember(authoring::kLabKinds));
  command.add_option("--language", flags->language, "The lab's language (default: cpp)")
      ->transform(CLI::IsMember(authoring::kLabLanguages))
      ->transform([](const std::string& given) {
        const std::string name = lowerAscii(given);
        return name == "python" || name == "py" ? "python3" : replaced(name, "c++", "cpp");
      });
  addSharedFlags(command, flags->shared, "--problems --out --time-limit --memory-limit --all");
  return [flags] { return startProblem(*flags); };
}

const Subcommand kNewCommand{"new", "Start a problem that already works",
                             "judge new problems/total --kind stdio --language c", defineNew};

}  // namespace
}  // namespace judge::cli
