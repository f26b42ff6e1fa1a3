#include <csignal>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "build/toolchain.hpp"
#include "explain/instrumented.hpp"
#include "source/diagnostics.hpp"

namespace judge::explain {
namespace {

constexpr std::size_t kMostSuspects = 4;
constexpr double kLuckWork = 3;

/// Whether a sanitizer's report shows the odd value that local variables start with.
bool showsOddValue(const job::Outcome& sanitized) {
  // Bytes of 0xfe, as an int, a long long, a pointer and a bool.
  static const Pattern odd(
      R"(runtime error: (.*(-168430\d\d|-723401728380766\d\d|0xfefefefe)|load of value))");
  return odd.find(sanitized.errorOutput).has_value();
}

/// A variable that the compiler warns of.
struct Suspect {
  std::string name;
  Place used;
  Place declared;
  bool isCertain = false;  ///< Whether no path to that line sets it.
};

/// A program, and runs of its sanitized build.
struct SanitizedRuns {
  const grading::PreparedProblem& prepared;
  const grading::Graded& graded;
  const OwnSources& sources;
  Result verdict = Result::AC;  ///< Of its own build, on those inputs.
  std::vector<FailedRun> runs;

  std::vector<Suspect> suspects() const {
    static const Pattern warning(R"(^(?:variable )?[‘']([A-Za-z_]\w*).* uninitialized)");
    static const Pattern declaration("declared here|initialize the variable");
    static const Pattern certain(R"(is used uninitialized (?!whenever)|is uninitialized when)");
    const build::Toolchain& tools = prepared.execution().builder.toolchain(*graded.request.language);
    // GCC's constant propagation picks a value for many such variables before anything looks for them.
    std::vector<std::string> flags{"-Og", "-fno-tree-ccp", "-Wmaybe-uninitialized", "-Wno-unused-result"};
    if (tools.version.find("clang") != std::string::npos) flags = {"-O0", "-Wconditional-uninitialized"};
    flags.insert(flags.end(), {"-Wuninitialized", "-Wno-error"});
    std::vector<Suspect> found;
    std::set<std::pair<std::string, int>> known;
    source::Diagnostic last;
    for (const source::Diagnostic& next :
         source::diagnosticsIn(grading::buildWithFlags(prepared, graded.request, flags).compile.message)) {
      if (next.level == source::Diagnostic::Warning) last = next;
      if (next.level != source::Diagnostic::Note || !declaration.find(next.message)) continue;
      const auto named = warning.find(last.message);
      const auto used = sources.placeOf(last.place);
      const auto declared = sources.placeOf(next.place);
      if (named && used && declared && found.size() < kMostSuspects &&
          known.emplace(named->groups[1], declared->line).second)
        found.push_back({named->groups[1], *used, *declared, certain.find(last.message).has_value()});
      last = {};
    }
    return found;
  }

  /// The compiler also warns of variables that every valid input sets. Only one that is really read can
  /// change an outcome by its initial value.
  bool changeWith(const Suspect& suspect, const std::string& value) const {
    const Pattern declarator(fmt::format(R"(\b{}\b(\s*\[[^\]]*\])*(?=\s*[,;]))", suspect.name));
    const auto request = withLineChanged(graded.request, suspect.declared, [&](std::string line) {
      // Braces suit numbers, pointers, arrays and structs.
      if (const auto match = declarator.find(line)) line.insert(match->end, " = {" + value + "}");
      return line;
    });
    if (!request) return false;
    try {
      const build::Program program = sanitizedBuild(prepared, *request);
      return std::ranges::any_of(runs, [&](const FailedRun& before) {
        const job::Outcome& was = before.run.outcome;
        const job::Outcome now = sanitizedRun(prepared, program, before.data, verdict).outcome;
        return now.succeeded() != was.succeeded() || showsOddValue(now) != showsOddValue(was) ||
               (printsItsAnswer(prepared.problem(), before.data) && now.output != was.output);
      });
    } catch (const JudgeError&) {
      return false;  // Its type takes no such value.
    }
  }

  std::optional<Finding> unsetVariable() const {
    const std::vector<Suspect> all = suspects();
    for (const Suspect& suspect : all) {
      // The odd value is negative, and does as well as 0 for the start of a maximum.
      if (changeWith(suspect, "0") || (verdict == Result::AC && changeWith(suspect, "2000000000")))
        return findingAt(suspect.used, "unset-variable", {{"name", suspect.name}});
    }
    const auto certain = std::ranges::find_if(all, &Suspect::isCertain);
    if (verdict != Result::AC || certain == all.end()) return std::nullopt;
    return findingAt(certain->used, "unset-variable-warning", {{"name", certain->name}});
  }

  /// Of the last run. A crash on the odd value is blamed on the variable that had it.
  Finding causeOf(const Finding& crash) const {
    const bool isOdd = showsOddValue(runs.back().run.outcome);
    if (!isOdd && crash.kind.key != "bad-address") return crash;
    return unsetVariable().value_or(isOdd ? findingAt(crash.place, "unset-value") : crash);
  }
};

/// The checks make frames and allocations larger, so running out of either may be their own doing.
bool fitsTheRealRun(const Finding& finding, const FailedRun& failure) {
  const std::string& key = finding.kind.key;
  if (key == "large-locals" || key == "no-memory") return failure.verdict() == Result::MLE;
  // The optimiser turns an endless recursion into an endless loop.
  return key != "recursion" || failure.verdict() == Result::MLE || failure.verdict() == Result::TLE ||
         failure.run.outcome.signal == SIGSEGV;
}

/// Whether the sanitized build ends well where the real one fails, or prints something else.
bool dependsOnTheBuild(const Symptoms& symptoms, const job::Outcome& sanitized) {
  const FailedRun& failure = symptoms.failure;
  const job::Outcome& real = failure.run.outcome;
  if (failure.verdict() == Result::MLE || !symptoms.printsItsAnswer()) return false;
  if (!sanitized.succeeded() || !real.succeeded()) return sanitized.succeeded();
  // A program that prints the time differs from itself too.
  return real.output != sanitized.output &&
         real.output == runAgain(symptoms.prepared, symptoms.graded.program, failure.data, 1).outcome.output;
}

}  // namespace

std::optional<Finding> undefinedBehaviourIn(const Symptoms& symptoms) try {
  if (!canSanitize(symptoms.problem(), symptoms.graded.request)) return std::nullopt;
  const FailedRun& failure = symptoms.failure;
  const grading::TestRun run =
      sanitizedRun(symptoms.prepared, sanitizedBuild(symptoms.prepared, symptoms.graded.request),
                   failure.data, failure.verdict());
  const SanitizedRuns sanitized{
      symptoms.prepared, symptoms.graded, symptoms.sources, failure.verdict(), {{failure.data, run}}};
  if (const std::optional<Finding> crash = crashIn(run.outcome.errorOutput, symptoms.sources))
    return fitsTheRealRun(*crash, failure) ? std::optional(sanitized.causeOf(*crash)) : std::nullopt;
  if (dependsOnTheBuild(symptoms, run.outcome))
    return sanitized.unsetVariable().value_or(findingAt({}, "build-dependent"));
  // A loop that starts from the odd value may never end.
  return run.outcome.ending != failure.run.outcome.ending ? sanitized.unsetVariable() : std::nullopt;
} catch (const JudgeError& error) {
  symptoms.warn(error.what());
  return std::nullopt;
}

std::optional<Finding> luckIn(const grading::PreparedProblem& prepared, const grading::Graded& graded,
                              const Warn& warn) try {
  if (!canSanitize(prepared.problem(), graded.request)) return std::nullopt;
  static const std::set<std::string> defined{"recursion", "large-locals", "no-memory", "assertion",
                                             "exception"};
  const OwnSources sources(graded);
  const build::Program program = sanitizedBuild(prepared, graded.request);
  SanitizedRuns sanitized{prepared, graded, sources};
  Budget budget(std::numeric_limits<double>::infinity(), kLuckWork);
  for (const grading::TestData& data : prepared.tests()) {
    const grading::TestRun run = sanitizedRun(prepared, program, data);
    budget.charge(program, data.input.size(), run.outcome);
    budget.chargeSeconds(kSanitizedRunSeconds);
    const std::optional<Finding> crash = crashIn(run.outcome.errorOutput, sources);
    if (run.result.verdict != Result::AC) sanitized.runs.clear();
    sanitized.runs.push_back({data, run});
    if (crash && run.result.verdict != Result::AC && !defined.contains(crash->kind.key)) {
      Finding finding = sanitized.causeOf(*crash);
      if (data.test.secret) finding.details.clear();
      return finding;
    }
    if (run.result.verdict != Result::AC || budget.isSpent()) break;
  }
  return sanitized.unsetVariable();
} catch (const JudgeError& error) {
  warn(error.what());
  return std::nullopt;
}

}  // namespace judge::explain
