#include "cli/stress_report.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/json_document.hpp"
#include "report/terminal.hpp"

namespace judge::cli {
namespace {

std::string stressJson(const StressReport& report) {
  report::JsonDocument document;
  document.field("schema", report::kResultsSchema);
  document.field("problem", printableLine(report.problem));
  document.field("seed", report.seed);
  document.field("found", report.counterexample.has_value());
  document.field("tried", report.tried);
  document.field("largest_bytes", report.largestBytes);
  if (report.counterexample) {
    document.field("verdict", nameOf(report.verdict));
    document.field("shrink_steps", report.shrinkSteps);
    document.field("fully_shrunk", report.fullyShrunk);
    document.field("counterexample", report::counterexampleJson(*report.counterexample));
  }
  if (!report.addedAs.empty()) document.field("added", printableLine(report.addedAs));
  return document.finish();
}

std::string stressText(const StressReport& report) {
  const std::string problem = printableLine(report.problem);
  if (!report.counterexample) {
    return fmt::format("{}: no failure found in {} of up to {}, in {:.1f} s with seed {}\n", problem,
                       counted(report.tried, "input"), counted(report.largestBytes, "byte"), report.seconds,
                       report.seed);
  }
  return fmt::format("{}\n{}: {} after {}, shrunk in {}{}\n{}",
                     report::counterexampleText(*report.counterexample), problem,
                     report::Palette(stdout).paint(nameOf(report.verdict), report.verdict),
                     counted(report.tried, "input"), counted(report.shrinkSteps, "step"),
                     report.fullyShrunk ? "" : "; a larger --budget may shrink it further",
                     report.addedAs.empty() ? "" : "added as " + printableLine(report.addedAs) + "\n");
}

}  // namespace

void printStressReport(const StressReport& report, bool asJson, bool quiet) {
  if (asJson) {
    fmt::print("{}", report::withoutLogCommands(stressJson(report)));
  } else if (report.counterexample || !quiet) {
    report::printUntrusted(stdout, stressText(report));
  }
}

}  // namespace judge::cli
