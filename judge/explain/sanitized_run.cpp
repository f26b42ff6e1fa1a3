#include "explain/sanitized_run.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"

namespace judge::explain {
namespace {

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

}  // namespace

build::Program rebuilt(const Evidence& evidence, const SourceFiles& files, std::vector<std::string> flags) {
  build::BuildRequest request = evidence.graded.request;
  request.files = files;
  request.extraFlags = std::move(flags);
  request.limits.cpuSeconds *= 2;
  return evidence.grader.bench().builder.build(request);
}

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

}  // namespace judge::explain
