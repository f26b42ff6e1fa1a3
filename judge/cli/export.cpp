#include "authoring/export.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/flags.hpp"
#include "report/console.hpp"

namespace judge::cli {
namespace {

struct ExportFlags {
  std::string problem;
  std::string format;
  bool forStudents = false;
  bool withChecker = false;
  SharedFlags shared;
};

int exportOneProblem(const ExportFlags& flags, bool hasOut) {
  if (!hasOut && !flags.forStudents) throw OperatorError("--out is required");
  session::Session session = flags.shared.open();
  session.loadProblems({flags.problem});
  const package::Problem& problem = session.problems[0];
  const fs::path zip = hasOut ? flags.shared.out : fs::path(problem.name + "-students.zip");
  std::optional<grading::PreparedProblem> prepared;
  const authoring::LazyProblem lazy = [&]() -> const grading::PreparedProblem& {
    if (!prepared) prepared.emplace(session.execution(), problem);
    return *prepared;
  };
  const auto format = flags.format.empty()       ? authoring::ExportFormat::Own
                      : flags.format == "legacy" ? authoring::ExportFormat::Legacy
                                                 : authoring::ExportFormat::Version2025;
  authoring::Export exported = flags.forStudents
                                   ? authoring::exportForStudents(problem, flags.withChecker, lazy)
                                   : authoring::exportPackage(problem, format, lazy);
  // An earlier export may lie anywhere in the problem.
  if (fs::exists(zip))
    exported.files.erase(fs::canonical(zip).lexically_relative(fs::canonical(problem.root)));
  authoring::writeZip(problem, exported, zip);

  for (const std::string& warning : exported.warnings) flags.shared.console.warn(warning);
  if (!flags.forStudents &&
      zip.stem().string().find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") != std::string::npos)
    flags.shared.console.warn(zip.string() +
                              ": other judges may want a name of only lower-case letters and digits");
  if (flags.shared.quiet()) return kDone;
  std::string text = fmt::format("{}: {}, {}\n", zip.string(), counted(exported.tests, "test"),
                                 counted(exported.files.size(), "file"));
  for (const auto& [name, file] : exported.files)
    text += flags.forStudents ? fmt::format("  {}\n", name) : "";
  report::printUntrusted(stdout, printable(text));
  return kDone;
}

Subcommand::Action defineExport(CLI::App& command) {
  const auto flags = std::make_shared<ExportFlags>();
  command.add_option("PROBLEM", flags->problem, "A path, or a name under --problems")->required();
  CLI::Option* format =
      command
          .add_option("--format", flags->format,
                      "Convert it for problemtools (legacy) or BAPCtools (2025-09, without scores)")
          ->check(CLI::IsMember({"legacy", "2025-09"}));
  CLI::Option* forStudents = command
                                 .add_flag("--for-students", flags->forStudents,
                                           "Only the statement, the starter files and the visible tests")
                                 ->excludes(format);
  command
      .add_flag("--with-checker", flags->withChecker,
                "Give students the checker even if it shares code with the solution")
      ->needs(forStudents);
  addSharedFlags(command, flags->shared, "--time-limit --memory-limit --all");
  const CLI::Option* out =
      command.get_option("--out")
          ->description("The zip to write (default with --for-students: NAME-students.zip)")
          ->type_name("ZIP");
  return [flags, out] { return exportOneProblem(*flags, out->count() > 0); };
}

const Subcommand kExportCommand{"export",
                                "Write a problem as a Kattis package, or for students to try at home",
                                "judge export sgmaze --out sgmaze.zip", defineExport};

}  // namespace
}  // namespace judge::cli
