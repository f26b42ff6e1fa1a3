#include "explain/instrumented.hpp"

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "build/toolchain.hpp"
#include "grading/test_runner.hpp"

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
  std::erase(program.start.command, "-S");  // The shorter start would skip it.
  program.start.files["judge-trace/sitecustomize.py"] = job::Blob(tracerText("trace.py"));
  std::string& path = program.start.environment["PYTHONPATH"];
  path = job::kFilesFolder + "/judge-trace" + (path.empty() ? "" : ":" + path);
}

/// The tracer starts in the place of the main class, and gets that as its first argument.
bool addJavaTracer(const grading::ProblemSetup& grader, build::Program& program) {
  if (program.language->run.empty() || program.language->run.back() != "{main}") return false;
  build::BuildRequest request{{{{"JudgeTrace.java", tracerText("JudgeTrace.java")}}, {"JudgeTrace"}},
                              program.language};
  const build::Program tracer = grader.execution().builder.build(request);
  if (!tracer.compile.ok) throw JudgeError("cannot build the tracer for Java: {}", tracer.compile.message);
  program.start.shortcut = nullptr;
  program.start.files.insert(tracer.start.files.begin(), tracer.start.files.end());
  program.start.command.insert(program.start.command.end() - 1, "JudgeTrace");
  return true;
}

sandbox::Limits roomyLimits(const grading::ProblemSetup& grader, Result real) {
  sandbox::Limits limits = grader.limits();
  limits.memoryBytes = 2 * limits.memoryBytes + 256 * kMiB;
  if (real != Result::TLE) limits.cpuSeconds = 3 * limits.cpuSeconds + 1;
  return limits;
}

job::Blobs filesLeftBy(const grading::ProblemSetup& grader, const build::Program& program,
                       const grading::TestData& data) {
  job::Job job = grading::submissionJob(grader, program, data, grader.limits());
  job.keepScratch = true;
  return grader.execution().runner.run(job).files;
}

/// In the form of `gcov --stdout`.
std::string gcovListing(const grading::ProblemSetup& grader, const build::BuildRequest& request,
                        build::Program program, const grading::TestData& data) {
  job::Runner& runner = grader.execution().runner;
  const build::Toolchain& tools = grader.execution().builder.toolchain(*request.language);
  job::Outcome built =
      runner.run(tools.compileJob(request.files, request.limits, {"-O0", "-w", "--coverage"}));
  if (!built.succeeded()) return "";
  program.start.files[build::kProgramFile] = built.files[build::kProgramFile];
  job::Job gcov = tools.job({"/bin/sh", "-c", "exec gcov --stdout ./*.gcda"});
  gcov.scratch = std::move(built.files);
  gcov.scratch.merge(filesLeftBy(grader, program, data));
  return runner.run(gcov).output.text(4 * kMiB);
}

}  // namespace

bool canSanitize(const package::Problem& problem, const build::BuildRequest& request) {
  return request.language != nullptr && request.language->family->isNative &&
         problem.rules.madeProgram.empty();
}

build::Program buildWithFlags(const grading::ProblemSetup& grader, build::BuildRequest request,
                              std::vector<std::string> flags) {
  request.extraFlags.insert(request.extraFlags.end(), flags.begin(), flags.end());
  request.limits.cpuSeconds *= 2;
  return grading::buildProgram(grader, request);
}

build::Program sanitizedBuild(const grading::ProblemSetup& grader, build::BuildRequest request) {
  // The tracer sleeps unless a run asks for it, so one build serves both ends.
  if (!grader.problem().rules.unitTests) {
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
  build::Program program = buildWithFlags(grader, request, flags);
  if (!program.compile.ok) {
    flags.pop_back();  // GCC has it from version 12.
    program = buildWithFlags(grader, request, flags);
  }
  if (!program.compile.ok) throw JudgeError("cannot build with sanitizers: {}", program.compile.message);
  return program;
}

grading::TestRun sanitizedRun(const grading::ProblemSetup& grader, build::Program program,
                              const grading::TestData& data, Result real) {
  const std::int64_t memoryBytes = grader.limits().memoryBytes;
  program.start.environment["ASAN_OPTIONS"] += fmt::format(
      "detect_leaks=0:handle_abort=1:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:"
      "quarantine_size_mb=16:max_allocation_size_mb={}",
      real == Result::MLE ? memoryBytes / kMiB : 0);
  program.start.environment["UBSAN_OPTIONS"] = "print_stacktrace=1";
  for (const char* name : {"ASAN_OPTIONS", "UBSAN_OPTIONS"})
    program.unitStart.environment[name] = program.start.environment[name];
  // The sandbox lets a stack outgrow the memory limit, where the sanitizer would have no time to speak.
  const std::string script = fmt::format(R"(ulimit -S -s {}; exec "$@")", std::min(memoryBytes, kGiB) / kKiB);
  program.start.command.insert(program.start.command.begin(), {"/bin/sh", "-c", script, "sh"});
  return grading::runTest(grader, program, data, roomyLimits(grader, real));
}

Trace traceOf(const grading::ProblemSetup& grader, const build::BuildRequest& request, build::Program program,
              const grading::TestData& data, std::optional<std::size_t> offset) {
  const build::Family* family = &program.family();
  const bool isNative = canSanitize(grader.problem(), request);
  if (isNative) {
    program = sanitizedBuild(grader, request);
    program.start.environment["ASAN_OPTIONS"] = "stack_trace_format='%s:%l':";
  } else if (family == &build::kPythonFamily) {
    addPythonTracer(program);
  } else if (family != &build::kJavaFamily || !offset || !addJavaTracer(grader, program)) {
    return {};
  }
  program.start.environment[kOffsetVariable] = offset ? std::to_string(*offset) : "time";
  const job::Outcome outcome =
      isNative ? sanitizedRun(grader, program, data).outcome
               : grading::runTest(grader, program, data, roomyLimits(grader, Result::WA)).outcome;
  Trace trace{outcome.output};
  const std::size_t heading = outcome.errorOutput.rfind(kStackHeading);
  if (heading == std::string::npos) return trace;
  static const Pattern frame(R"(^(.+):(\d{1,9})$)");
  for (const Pattern::Match& match : frame.findAll(outcome.errorOutput.substr(heading)))
    trace.stack.push_back({match.groups[1], std::stoi(match.groups[2])});
  return trace;
}

std::set<Place> linesNotReached(const grading::ProblemSetup& grader, const build::BuildRequest& request,
                                const build::Program& program, const grading::TestData& data) {
  std::string listing;
  if (canSanitize(grader.problem(), request)) {
    listing = gcovListing(grader, request, program, data);
  } else if (request.language->family == &build::kPythonFamily) {
    build::Program traced = program;
    addPythonTracer(traced);
    listing = filesLeftBy(grader, traced, data)["judge.lines"].text(4 * kMiB);
  }
  static const Pattern row(R"(^ *(?:-: *0:Source:(.+)|#####: *(\d{1,7}):))");
  std::set<Place> lines;
  std::string file;
  for (const Pattern::Match& match : row.findAll(listing)) {
    if (match.groups[2].empty()) {
      file = match.groups[1];
    } else {
      lines.insert({file, std::stoi(match.groups[2])});
    }
  }
  return lines;
}

}  // namespace judge::explain
