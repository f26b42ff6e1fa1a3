#include "job/ending.hpp"

#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <map>

namespace judge::job {
namespace {

std::string signalInWords(int signal) {
  const std::map<int, const char*> causes{
      {SIGSEGV, "segmentation fault: an invalid memory access"},       {SIGBUS, "an invalid memory access"},
      {SIGFPE, "an arithmetic error, such as division by zero"},       {SIGABRT, "aborted"},
      {SIGILL, "an illegal instruction, often from a missing return"}, {SIGPIPE, "wrote to a closed pipe"}};
  const char* name = sigabbrev_np(signal);
  const auto cause = causes.find(signal);
  return fmt::format("was ended by {}{}",
                     name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal),
                     cause != causes.end() ? fmt::format(" ({})", cause->second) : "");
}

}  // namespace

std::string endingInWords(const sandbox::Usage& usage, const sandbox::Limits& limits) {
  switch (usage.ending) {
    case sandbox::Ending::Exited:
      return fmt::format("ended with exit code {}", usage.exitCode);
    case sandbox::Ending::Signalled:
      return signalInWords(usage.signal);
    case sandbox::Ending::CpuLimit:
      return fmt::format("went over the limit of {:g} s of CPU time", limits.cpuSeconds);
    case sandbox::Ending::WallLimit:
      return fmt::format("was still sleeping or waiting after {:g} s", limits.wallSeconds());
    case sandbox::Ending::MemoryLimit:
      return fmt::format("went over the limit of {} MiB of memory", limits.memoryBytes / kMiB);
    case sandbox::Ending::OutputLimit:
      return fmt::format("went over the limit of {:g} MiB of output",
                         static_cast<double>(limits.outputBytes) / kMiB);
    case sandbox::Ending::ScratchLimit:
      return "went over the limit on the size or number of its files";
    case sandbox::Ending::TaskLimit:
      return fmt::format("went over the limit of {} threads and processes", sandbox::kMaxTasks);
    case sandbox::Ending::WaitsForInput:
      return "was still waiting for input";
    default:
      return "was stopped";
  }
}

}  // namespace judge::job
