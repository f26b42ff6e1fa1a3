#include <csignal>

#include "authoring/test_making.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "explain/crash_report.hpp"
#include "explain/diagnosis.hpp"

namespace judge::explain {
namespace {

/// `files` in the place of the program's own, with more flags.
build::Program rebuilt(const Evidence& evidence, const SourceFiles& files, std::vector<std::string> flags) {
  build::BuildRequest request = evidence.graded.request;
  request.files = files;
  request.extraFlags = std::move(flags);
  request.limits.cpuSeconds *= 2;
  return evidence.grader.build(request);
}

build::Program sanitizedBuild(const Evidence& evidence, const SourceFiles& files) {
  std::vector<std::string> flags{"-O0",
                                 "-g1",
                                 "-w",
                                 "-D_GLIBCXX_ASSERTIONS",
                                 "-fno-sanitize-recover=all",
                                 "-fsanitize=address,bounds,bool,null,return",
                                 "-fsanitize=integer-divide-by-zero,shift-exponent,signed-integer-overflow",
                                 "-ftrivial-auto-var-init=pattern"};
  build::Program program = rebuilt(evidence, files, flags);
  if (!program.compile.ok) {
    flags.pop_back();  // GCC has it from version 12.
    program = rebuilt(evidence, files, flags);
  }
  if (!program.compile.ok) throw JudgeError("cannot build with sanitizers: {}", program.compile.message);
  return program;
}

/// Local variables start with an odd value, so that a program that reads one too early behaves differently.
job::Outcome sanitizedRun(const Evidence& evidence, const SourceFiles& files) {
  build::Program program = sanitizedBuild(evidence, files);
  sandbox::Limits limits = evidence.grader.limits();
  program.start.environment["ASAN_OPTIONS"] = fmt::format(
      "detect_leaks=0:handle_abort=1:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:"
      "quarantine_size_mb=16:max_allocation_size_mb={}",
      evidence.failure.verdict() == Result::MLE ? limits.memoryBytes / kMiB : 0);
  program.start.environment["UBSAN_OPTIONS"] = "print_stacktrace=1";
  // The sandbox lets a stack outgrow the memory limit, where the sanitizer would have no time to speak.
  const std::string script =
      fmt::format(R"(ulimit -S -s {}; exec "$@")", std::min(limits.memoryBytes, kGiB) / kKiB);
  program.start.command.insert(program.start.command.begin(), {"/bin/sh", "-c", script, "sh"});
  limits.memoryBytes = 2 * limits.memoryBytes + 256 * kMiB;
  if (evidence.failure.verdict() != Result::TLE) limits.cpuSeconds = 3 * limits.cpuSeconds + 1;
  return evidence.grader.runTest(program, evidence.failure.data, limits).outcome;
}

bool showsOddValue(const job::Outcome& sanitized) {
  // Bytes of 0xfe, as an int, a long long, a pointer and a bool.
  static const Pattern odd(
      R"(runtime error: (.*(-168430\d\d|-723401728380766\d\d|0xfefefefe)|load of value))");
  return odd.find(sanitized.errorOutput).has_value();
}

constexpr std::size_t kMostTrials = 4;

/// The sources with `= {0}` in the declaration of `name`, which suits numbers, pointers, arrays and structs.
std::optional<SourceFiles> withInitialValue(SourceFiles files, const std::string& name,
                                            const SourcePlace& declared) {
  const Pattern declarator(fmt::format(R"(\b{}\b(\s*\[[^\]]*\])*(?=\s*[,;]))", name));
  for (SourceFile& file : files) {
    if (file.name != declared.file) continue;
    std::vector<std::string> lines = splitLines(file.text);
    // Adapting a source to this machine can put lines above it.
    const auto renumbering = std::find(lines.begin(), lines.end(), "#line 1");
    const std::size_t index =
        (renumbering == lines.end() ? 0 : renumbering - lines.begin() + 1) + declared.line - 1;
    const auto match = index < lines.size() ? declarator.find(lines[index]) : std::nullopt;
    if (!match) break;
    lines[index].insert(match->end, " = {0}");
    file.text = joined(lines, "\n") + "\n";
    return files;
  }
  return std::nullopt;
}

/// The compiler also warns of variables that every valid input sets. Only one that is really read can change
/// the outcome by its initial value.
bool initialValueMatters(const Evidence& evidence, const job::Outcome& before, const std::string& name,
                         const SourcePlace& declared) {
  const auto files = withInitialValue(evidence.graded.request.files, name, declared);
  if (!files) return false;
  try {
    const job::Outcome after = sanitizedRun(evidence, *files);
    return after.succeeded() != before.succeeded() || after.output != before.output ||
           showsOddValue(after) != showsOddValue(before);
  } catch (const JudgeError&) {
    return false;  // Its type takes no such value.
  }
}

std::vector<std::string> warningFlags(const Evidence& evidence) {
  const build::Toolchain& tools =
      evidence.grader.bench().builder.toolchain(*evidence.graded.program.language);
  if (tools.version.find("clang") != std::string::npos)
    return {"-O0", "-Wuninitialized", "-Wconditional-uninitialized"};
  // GCC's constant propagation picks a value for many such variables before anything looks for them.
  return {"-Og", "-fno-tree-ccp", "-Wuninitialized", "-Wmaybe-uninitialized", "-Wno-unused-result"};
}

/// A variable that the compiler warns of, if giving it an initial value changes the `sanitized` outcome.
std::optional<Finding> unsetVariableIn(const Evidence& evidence, const job::Outcome& sanitized) {
  static const Pattern warning(
      R"(^(.+?):(\d+):\d+: warning: (?:variable )?[‘']([A-Za-z_]\w*).* uninitialized.*\n)"
      R"((?:(?!.*: warning: ).*\n)*?(.+?):(\d+):\d+: note: .*(?:declared here|initialize the variable))");
  const build::Program program = rebuilt(evidence, evidence.graded.request.files, warningFlags(evidence));
  std::set<std::string> tried;
  for (const Pattern::Match& match : warning.findAll(program.compile.message)) {
    const std::string& name = match.groups[3];
    const auto used = evidence.sources.placeOf(match.groups[1], match.groups[2]);
    const auto declared = evidence.sources.placeOf(match.groups[4], match.groups[5]);
    if (!used || !declared || tried.size() == kMostTrials ||
        !tried.insert(name + " " + match.groups[5]).second)
      continue;
    if (!initialValueMatters(evidence, sanitized, name, *declared)) continue;
    Finding finding = findingAt(*used, "unset-variable");
    finding.kind.values["name"] = name;
    return finding;
  }
  return std::nullopt;
}

/// The checks make frames and allocations larger, so running out of either may be their own doing.
bool fitsTheRealRun(const Finding& finding, const FailedRun& failure) {
  const std::string& key = finding.kind.key;
  if (key == "large-locals" || key == "no-memory") return failure.verdict() == Result::MLE;
  // The optimiser turns an endless recursion into an endless loop.
  return key != "recursion" || failure.verdict() == Result::MLE || failure.verdict() == Result::TLE ||
         failure.run.outcome.signal == SIGSEGV;
}

/// Whether the sanitized build ends well where the real one fails, or prints something else.
bool dependsOnTheBuild(const Evidence& evidence, const job::Outcome& sanitized) {
  const FailedRun& failure = evidence.failure;
  const job::Outcome& real = failure.run.outcome;
  if (!sanitized.succeeded() || failure.verdict() == Result::MLE ||
      !authoring::hasPlainOutput(evidence.grader.problem()))
    return false;
  if (!real.succeeded()) return true;
  // A program that prints the time differs from itself too.
  return real.output != sanitized.output &&
         real.output == runAgain(evidence.grader, evidence.graded.program, failure.data, 1).outcome.output;
}

std::optional<Finding> sanitizedFindingIn(const Evidence& evidence) {
  const job::Outcome sanitized = sanitizedRun(evidence, evidence.graded.request.files);
  if (std::optional<Finding> crash = crashIn(sanitized.errorOutput, evidence.sources)) {
    if (!fitsTheRealRun(*crash, evidence.failure)) return std::nullopt;
    const bool isOdd = showsOddValue(sanitized);
    if (!isOdd && crash->kind.key != "bad-address") return crash;
    return unsetVariableIn(evidence, sanitized)
        .value_or(isOdd ? findingAt(crash->place, "unset-value") : *crash);
  }
  if (!dependsOnTheBuild(evidence, sanitized)) return std::nullopt;
  return unsetVariableIn(evidence, sanitized).value_or(findingAt({}, "build-dependent"));
}

}  // namespace

std::optional<Finding> undefinedBehaviourIn(const Evidence& evidence) {
  if (evidence.graded.program.language->family != build::Family::Gnu) return std::nullopt;
  try {
    return sanitizedFindingIn(evidence);
  } catch (const JudgeError& error) {
    evidence.warn(error.what());
    return std::nullopt;
  }
}

}  // namespace judge::explain
