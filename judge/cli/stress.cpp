#include "authoring/add.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/flags.hpp"
#include "explain/counterexample.hpp"
#include "explain/explainer.hpp"
#include "grading/unit_build.hpp"
#include "report/json_document.hpp"
#include "report/terminal.hpp"
#include "session/class_record.hpp"

namespace judge::cli {
namespace {

struct StressFlags {
  std::string problem;
  fs::path source;
  double budgetSeconds = 10;
  std::uint32_t seed = 0;
  bool json = false;
  bool add = false;
  authoring::NewTest test{.source = "the failing input", .verbatim = true};
  SharedFlags shared;
};

/// What came of `judge stress`.
struct StressReport {
  std::string problem;
  std::uint32_t seed = 0;
  double seconds = 0;
  std::size_t tried = 0;
  std::int64_t largestBytes = 0;
  std::size_t shrinkSteps = 0;
  bool fullyShrunk = false;
  Result verdict = Result::AC;
  std::optional<Counterexample> counterexample;
  std::string addedAs;  ///< The new test's input file, or empty.
};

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

void printStressReport(const StressReport& report, bool asJson, bool quiet) {
  if (asJson) {
    fmt::print("{}", report::withoutLogCommands(stressJson(report)));
  } else if (report.counterexample || !quiet) {
    report::printUntrusted(stdout, stressText(report));
  }
}

build::Program stressedProgram(const grading::PreparedProblem& prepared, const Submission& submission,
                               const SubmittedFiles& files) {
  build::Program program = grading::buildSubmission(prepared, files);
  if (program.compile.ok) return program;
  throw OperatorError("{}: does not compile:\n{}", submission.shownPath, program.compile.message);
}

/// Finding nothing must not look like a pass when nothing new was tried.
void requireRealSearch(const explain::FreshInputs& inputs, const explain::FailureSearch& search) {
  const std::string problem = inputs.prepared().problem().origin;
  if (grading::hasOnlyUnitTests(inputs.prepared().problem()))
    throw OperatorError("{}: has only unit tests, and stress needs tests with an input", problem);
  if (const package::GradingRules& rules = inputs.prepared().problem().rules;
      rules.grader || rules.recipe.isAsIs())
    throw OperatorError("{}: its tests are your own commands, and stress needs tests with an input", problem);
  if (!inputs.kit().solution || (inputs.shaped() && !inputs.shaped()->hasSolution())) {
    throw OperatorError("{}: stress needs an accepted solution and input validators that build", problem);
  }
  if (inputs.variations().empty() && (!inputs.shaped() || search.tried <= inputs.samples().size())) {
    throw OperatorError(
        "{}: has no generator to vary, and its tests show too little to make new inputs from; add tests, or "
        "give a command in generators/generators.yaml a {{seed}}",
        problem);
  }
  if (search.tried <= inputs.samples().size()) {
    throw OperatorError("{}: the generators gave no new valid input in the time of --budget", problem);
  }
}

int stressOneSource(const StressFlags& flags) {
  session::Session session(flags.shared, flags.shared.console, flags.source, flags.problem);
  session.loadProblems({flags.problem});
  const Submission submission = session.readSource(flags.source);
  const package::Problem& problem = session.problems[0];
  session::Pipeline pipeline(session);
  const grading::PreparedProblem& prepared = pipeline.prepared(problem.name);
  const auto warn = [&](const std::string& text) { session.status.warn(text); };
  const session::ClassRecord record(session, submission);
  const build::Program program =
      stressedProgram(prepared, submission, record.read(record.store().attempts().at(0)));
  const explain::FreshInputs inputs(prepared, explain::warningsAbout(problem, warn));
  if (problem.inputValidators.empty() && !inputs.variations().empty()) {
    inputs.warn("there is no input validator, so inputs are unchecked and keep the generators' sizes");
  }

  explain::Budget budget(flags.budgetSeconds);
  explain::FailureSearch search(inputs, program, budget);
  std::optional<explain::FailedRun> failure = search.find(flags.seed);
  if (!failure) requireRealSearch(inputs, search);
  if (failure) failure = search.shrink(*failure);
  StressReport report{problem.name,        flags.seed,         budget.elapsedSeconds(), search.tried,
                      search.largestBytes, search.shrinkSteps, search.fullyShrunk};
  if (failure) {
    report.verdict = failure->verdict();
    report.counterexample = explain::counterexampleOf(inputs, *failure);
  }
  const auto print = [&] { printStressReport(report, flags.json, flags.shared.quiet()); };
  if (failure && flags.add) {
    authoring::NewTest test = flags.test;
    test.input = failure->data.input.text();
    if (test.name.empty()) test.name = explain::testNameFor(*failure);
    try {
      const authoring::AddedTest added =
          authoring::addTest(session.execution(), problem, test, flags.shared.grading);
      for (const std::string& warning : added.warnings) flags.shared.console.warn(warning);
      report.addedAs = added.input;
    } catch (const OperatorError&) {
      print();  // The input is not lost.
      throw;
    }
  }
  print();
  return failure ? kCheckFailed : kDone;
}

Subcommand::Action defineStress(CLI::App& command) {
  const auto flags = std::make_shared<StressFlags>();
  const auto secondsMistake = [](const std::string& text) {
    return parseNumber(text).value_or(0) > 0 ? "" : "'" + text + "' is not a positive number of seconds";
  };
  command.add_option("PROBLEM", flags->problem, "A path, or a name under --problems")->required();
  addPathOption(command, "SOURCE", flags->source, "A source file, or a folder of them")->required();
  command.add_option("--budget", flags->budgetSeconds, "How long to search and shrink (default: 10)")
      ->type_name("SECONDS")
      ->check(secondsMistake);
  command.add_option("--seed", flags->seed, "Another number gives other inputs (default: 0)")->type_name("N");
  command.add_flag("--json", flags->json, "Print the result as JSON, and nothing else");
  CLI::Option* add = command.add_flag("--add", flags->add, "Store the failing input as a new secret test");
  command.add_option("--name", flags->test.name, "The new test's name (default: stress- and a hash)")
      ->type_name("NAME")
      ->needs(add);
  command.add_option("--group", flags->test.group, "Its group (default: the last that allows the input)")
      ->type_name("G")
      ->needs(add);
  addSharedFlags(command, flags->shared, "--out --all");
  return [flags] { return stressOneSource(*flags); };
}

const Subcommand kStressCommand{"stress", "Find and shrink an input that a program fails",
                                "judge stress sgmaze maze.cpp --budget 5", defineStress};

}  // namespace
}  // namespace judge::cli
