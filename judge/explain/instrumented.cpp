#include "explain/instrumented.hpp"

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "build/toolchain.hpp"

namespace judge::explain {
namespace {

/// The tracers in data/explain read this variable, and print this line to stderr before the stack.
const std::string kOffsetVariable = "JUDGE_TRACE_OFFSET";
const std::string kStackHeading = "\njudge: stopped at\n";

std::string tracerText(const std::string& name) {
  return std::string(dataFile("explain/" + name));
}

/// Python runs a module of this name before the program.
void addPythonTracer(build::Program& program) {
  program.start.files["judge-trace/sitecustomize.py"] = job::Blob(tracerText("trace.py"));
  std::string& path = program.start.environment["PYTHONPATH"];
  path = job::kFilesFolder + "/judge-trace" + (path.empty() ? "" : ":" + path);
}

/// The tracer starts in the place of the main class, and gets that as its first argument.
bool addJavaTracer(const grading::ProblemSetup& setup, build::Program& program) {
  if (program.language->run.empty() || program.language->run.back() != "{main}") return false;
  build::BuildRequest request{{{{"JudgeTrace.java", tracerText("JudgeTrace.java")}}, {"JudgeTrace"}},
                              program.language};
  const build::Program tracer = setup.execution().builder.build(request);
  if (!tracer.compile.ok) throw JudgeError("cannot build the tracer for Java: {}", tracer.compile.message);
  program.start.warmStart = nullptr;
  program.start.files.insert(tracer.start.files.begin(), tracer.start.files.end());
  program.start.command.insert(program.start.command.end() - 1, "JudgeTrace");
  return true;
}

sandbox::Limits roomyLimits(const grading::ProblemSetup& setup, Result real) {
  sandbox::Limits limits = setup.limits();
  limits.memoryBytes = 2 * limits.memoryBytes + 256 * kMiB;
  if (real != Result::TLE) limits.cpuSeconds = 3 * limits.cpuSeconds + 1;
  return limits;
}

/// Stops a run as soon as it has printed the byte at `offset`, in C, C++, Python or Java. Without an offset
/// it stops it by the time, but not in Java. The outcome is empty if the program cannot be traced.
job::Outcome tracedRun(const Symptoms& symptoms, std::optional<std::size_t> offset) try {
  const grading::ProblemSetup& setup = symptoms.prepared;
  build::Program program = symptoms.graded.program;
  const build::Family* family = &program.family();
  const bool isNative = canSanitize(setup.problem(), symptoms.graded.request);
  if (isNative) {
    program = sanitizedBuild(setup, symptoms.graded.request);
    program.start.environment["ASAN_OPTIONS"] = "stack_trace_format='%s:%l':";
  } else if (family == &build::kPythonFamily) {
    addPythonTracer(program);
  } else if (family != &build::kJavaFamily || !offset || !addJavaTracer(setup, program)) {
    return {};
  }
  program.start.environment[kOffsetVariable] = offset ? std::to_string(*offset) : "time";
  if (isNative) return sanitizedRun(setup, program, symptoms.failure.data).outcome;
  return grading::runTest(setup, program, symptoms.failure.data, roomyLimits(setup, Result::WA)).outcome;
} catch (const JudgeError& error) {
  symptoms.warn(error.what());
  return {};
}

/// What the failed run reaches, in the form of `gcov --stdout`.
std::string coverageListing(const Symptoms& symptoms) {
  const grading::ProblemSetup& setup = symptoms.prepared;
  const build::BuildRequest& request = symptoms.graded.request;
  job::Runner& runner = setup.execution().runner;
  build::Program program = symptoms.graded.program;
  const auto filesLeft = [&] {
    job::Job job = grading::submissionJob(setup, program, symptoms.failure.data, setup.limits());
    job.keepScratch = true;
    return runner.run(job).files;
  };
  if (request.language->family == &build::kPythonFamily) {
    addPythonTracer(program);
    return filesLeft()["judge.lines"].text(4 * kMiB);
  }
  if (!canSanitize(setup.problem(), request)) return "";
  const build::Toolchain& tools = setup.execution().builder.toolchain(*request.language);
  job::Outcome built =
      runner.run(tools.compileJob(request.files, request.limits, {"-O0", "-w", "--coverage"}));
  if (!built.succeeded()) return "";
  program.start.files[build::kProgramFile] = built.files[build::kProgramFile];
  job::Job gcov = tools.job({"/bin/sh", "-c", "exec gcov --stdout ./*.gcda"});
  gcov.scratch = std::move(built.files);
  gcov.scratch.merge(filesLeft());
  return runner.run(gcov).output.text(4 * kMiB);
}

}  // namespace

bool canSanitize(const package::Problem& problem, const build::BuildRequest& request) {
  return request.language != nullptr && request.language->family->isNative &&
         !problem.rules.recipe.isProject();
}

build::Program sanitizedBuild(const grading::ProblemSetup& setup, build::BuildRequest request) {
  // The tracer sleeps unless a run asks for it, so one build serves both ends.
  if (!setup.problem().rules.unitTests) {
    request.files.push_back({"judge-trace" + request.language->extensions.at(0), tracerText("trace.c")});
    request.extraFlags.emplace_back(
        "-Wl,--wrap=setvbuf,--wrap=setbuf,--wrap=_ZNSt8ios_base15sync_with_stdioEb");
  }
  std::vector<std::string> flags{"-O0",
                                 "-g1",
                                 "-w",
                                 "-D_GLIBCXX_ASSERTIONS",
                                 "-fno-sanitize-recover=all",
                                 "-fsanitize=address,bounds,bool,null,return",
                                 "-fsanitize=integer-divide-by-zero,shift-exponent,signed-integer-overflow",
                                 "-ftrivial-auto-var-init=pattern"};
  build::Program program = grading::buildWithFlags(setup, request, flags);
  if (!program.compile.ok) {
    flags.pop_back();  // GCC has it from version 12.
    program = grading::buildWithFlags(setup, request, flags);
  }
  if (!program.compile.ok) throw JudgeError("cannot build with sanitizers: {}", program.compile.message);
  return program;
}

grading::TestRun sanitizedRun(const grading::ProblemSetup& setup, build::Program program,
                              const grading::TestData& data, Result real) {
  const std::int64_t memoryBytes = setup.limits().memoryBytes;
  program.start.environment["ASAN_OPTIONS"] += fmt::format(
      "detect_leaks=0:handle_abort=1:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:"
      "quarantine_size_mb=16:max_allocation_size_mb={}",
      real == Result::MLE ? memoryBytes / kMiB : 0);
  program.start.environment["UBSAN_OPTIONS"] = "print_stacktrace=1";
  for (const char* name : {"ASAN_OPTIONS", "UBSAN_OPTIONS"})
    program.unitStart.environment[name] = program.visibleUnitStart.environment[name] =
        program.start.environment[name];
  // The sandbox lets a stack outgrow the memory limit, where the sanitizer would have no time to speak.
  const std::string script = fmt::format(R"(ulimit -S -s {}; exec "$@")", std::min(memoryBytes, kGiB) / kKiB);
  program.start.command.insert(program.start.command.begin(), {"/bin/sh", "-c", script, "sh"});
  return grading::runTest(setup, program, data, roomyLimits(setup, real));
}

Finding withTracedLine(Finding finding, const Symptoms& symptoms, std::optional<std::size_t> offset,
                       const std::string& note) {
  static const Pattern frame(R"(^(.+):(\d{1,9})$)");
  const job::Outcome traced = tracedRun(symptoms, offset);
  const std::size_t heading = traced.errorOutput.rfind(kStackHeading);
  if (heading == std::string::npos) return finding;
  if (offset) {
    const std::size_t same = note == "printed-in-second-run" ? *offset : *offset + 1;
    if (std::cmp_not_equal(traced.output.size(), *offset + 1) ||
        traced.output.text(same) != symptoms.failure.output().text(same))
      return finding;
  }
  for (const Pattern::Match& match : frame.findAll(traced.errorOutput.substr(heading))) {
    const auto place = symptoms.sources.placeOf({match.groups[1], std::stoi(match.groups[2])});
    if (place) return {*place, finding.kind, finding.details, sentenceAt(*place, note)};
  }
  return finding;
}

std::set<Place> linesNotReached(const Symptoms& symptoms) {
  static const Pattern row(R"(^ *(?:-: *0:Source:(.+)|#####: *(\d{1,7}):))");
  // Only a run that ends well leaves its counts behind.
  if (symptoms.failure.verdict() != Result::WA || !symptoms.printsItsAnswer()) return {};
  std::set<Place> lines;
  std::string file;
  for (const Pattern::Match& match : row.findAll(coverageListing(symptoms))) {
    if (match.groups[2].empty()) {
      file = match.groups[1];
    } else if (const auto place = symptoms.sources.placeOf({file, std::stoi(match.groups[2])})) {
      lines.insert(*place);
    }
  }
  return lines;
}

}  // namespace judge::explain
