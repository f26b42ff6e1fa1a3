#include "build/program.hpp"

#include "base/text.hpp"

namespace judge::build {

job::Job Program::job(job::JobKind kind, const sandbox::Limits& limits,
                      const std::vector<std::string>& arguments) const {
  constexpr std::int64_t kLargestJavaStackMib = 1024;
  const std::int64_t memoryMib = limits.memoryBytes / kMiB;
  job::Job run = start;
  run.kind = kind;
  run.limits = limits;
  for (std::string& word : run.command) {
    word = replaced(std::move(word), "{memory_mib}", std::to_string(memoryMib));
    word =
        replaced(std::move(word), "{stack_mib}", std::to_string(std::min(memoryMib, kLargestJavaStackMib)));
  }
  run.command.insert(run.command.end(), arguments.begin(), arguments.end());
  if (language != nullptr) {
    run.limits.cpuSeconds *= language->timeFactor;
    run.limits.memoryBytes += language->extraMemoryBytes;
  }
  return run;
}

}  // namespace judge::build
