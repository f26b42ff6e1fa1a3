#include "cli/report_flags.hpp"

#include <CLI/CLI.hpp>

#include "base/text.hpp"
#include "cli/options.hpp"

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
