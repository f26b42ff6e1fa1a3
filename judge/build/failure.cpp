#include "build/failure.hpp"

#include <elf.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "build/toolchain.hpp"
#include "sandbox/machine.hpp"
#include "sandbox/sandbox.hpp"

namespace judge::build {
namespace {

constexpr std::size_t kCompilerMessageBytes = 8 * kKiB;

/// The rest of the last line that holds `marker`, or nothing.
std::optional<std::string> lineAfter(const std::string& text, std::string_view marker) {
  const std::size_t at = text.rfind(marker);
  if (at == std::string::npos) return std::nullopt;
  const std::size_t start = at + marker.size();
  return std::string(trimmed(text.substr(start, text.find('\n', start) - start)));
}

/// What the language's runtime said as the program died, or nothing.
std::string lastWords(const std::string& errors) {
  if (const auto type = lineAfter(errors, "terminate called after throwing an instance of ")) {
    const auto what = lineAfter(errors, "what():");
    return "uncaught exception " + replaced(*type, "'", "") + (what ? ": " + *what : "");
  }
  if (const auto claim = lineAfter(errors, ": Assertion ")) {
    return "failed assertion " + claim->substr(0, claim->rfind(" failed"));
  }
  if (const auto thrown = lineAfter(errors, "Exception in thread \"")) {
    return "uncaught exception" + thrown->substr(thrown->find('"') + 1);
  }
  if (const std::size_t frame = errors.rfind("\n  File \""); frame != std::string::npos) {
    for (const std::string& line : splitLines(errors.substr(frame + 1))) {
      if (!line.starts_with(' ')) return "uncaught exception " + line;
    }
  }
  return "";
}

/// The kernel kills a program whose globals exceed the machine's memory before it starts.
bool isTooLargeToLoad(const Program& program) {
  const auto executable = program.start.files.find(kProgramFile);
  if (executable == program.start.files.end()) return false;
  const std::string start = executable->second.text(4 * kKiB);
  Elf64_Ehdr header{};
  if (!start.starts_with(ELFMAG "\2") || start.size() < sizeof header) return false;
  std::memcpy(&header, start.data(), sizeof header);
  std::uint64_t bytes = 0;
  Elf64_Phdr segment{};
  for (std::size_t at = header.e_phoff; header.e_phnum-- > 0 && at < start.size() - sizeof segment;
       at += sizeof segment) {
    std::memcpy(&segment, start.data() + at, sizeof segment);
    if (segment.p_type == PT_LOAD) bytes += segment.p_memsz;
  }
  return bytes > static_cast<std::uint64_t>(sandbox::machineMemoryBytes());
}

void requireEnoughStack(const job::Outcome& outcome, const sandbox::Limits& limits) {
  const std::int64_t ceiling = sandbox::stackCeilingBytes();
  if (ceiling < limits.memoryBytes && outcome.memoryKib * kKiB > ceiling / 2) {
    throw JudgeError(
        "the program may have run out of stack: the judge was started with a hard limit of {} MiB "
        "(ulimit -Hs), which is under the memory limit",
        ceiling / kMiB);
  }
}

void requireFreeAddresses() {
  if (const auto ceiling = sandbox::addressCeilingBytes()) {
    throw JudgeError(
        "the program may have been refused memory that it only reserved: the judge was started with a hard "
        "limit of {} MiB (ulimit -Hv or -Hd)",
        *ceiling / kMiB);
  }
}

}  // namespace

std::string refusalInWords(const job::Outcome& outcome) {
  const sandbox::Refusal& refusal = outcome.refusal;
  if (!refusal) return "";
  std::vector<std::string> needs;
  if (refusal.needsProcesses) needs.emplace_back("`processes: true`");
  if (refusal.needsNamespaces) needs.emplace_back("`--isolation namespaces`");
  return fmt::format("the sandbox refused the system call {}{}", refusal.call.data(),
                     needs.empty() ? "" : ", which needs " + joined(needs, " and "));
}

bool missedRefusedCall(const job::Outcome& outcome, const SourceFiles& sources) {
  static const Pattern consoleCommand(R"(\bsystem\s*\(\s*["'](?i:pause|cls|clear|color|chcp|title)\b)");
  const auto tidiesConsole = [](const SourceFile& file) {
    return consoleCommand.find(file.text).has_value();
  };
  const bool isFork = std::string_view(outcome.refusal.call.data()) == "fork";
  return outcome.refusal && !(isFork && std::ranges::any_of(sources, tidiesConsole));
}

CompileResult compileResultOf(const job::Outcome& outcome, const job::Job& job) {
  const std::string said = outcome.output.text(kCompilerMessageBytes + 1) + outcome.errorOutput;
  CompileResult result{outcome.succeeded(), printable(shortened(said, kCompilerMessageBytes)),
                       outcome.cached};
  if (result.ok) return result;
  const auto says = [&](const char* text) { return said.find(text) != std::string::npos; };
  if (outcome.ending == sandbox::Ending::ScratchLimit || says("File size limit exceeded") ||
      says("No space left on device")) {
    result.message = fmt::format(
        "the compiled program is too large: the compiler's files went over the limit of "
        "{} MiB. A large array with an initialiser is the usual cause.",
        sandbox::SandboxKind{.isTool = true}.scratchBytes() / kMiB);
  } else if (outcome.ending != sandbox::Ending::Exited || result.message.empty()) {
    result.message.insert(0, "the compiler " + job::endingInWords(outcome, job.limits) + "\n");
  }
  if (outcome.refusal) result.message.insert(0, refusalInWords(outcome) + "\n");
  return result;
}

bool reportsNoMemory(const job::Outcome& outcome, const Program& program) {
  if (program.language == nullptr) return false;
  return std::ranges::any_of(program.language->outOfMemory, [&](const std::string& sign) {
    return outcome.errorOutput.find(sign) != std::string::npos;
  });
}

std::optional<Failure> failureOf(const job::Outcome& outcome, const Program& program,
                                 const sandbox::Limits& limits) {
  if (outcome.succeeded()) return std::nullopt;
  const std::string ending = job::endingInWords(outcome, limits);
  if (outcome.ending == sandbox::Ending::CpuLimit || outcome.ending == sandbox::Ending::WallLimit)
    return Failure{Result::TLE, ending};
  if (outcome.ending == sandbox::Ending::OutputLimit || outcome.ending == sandbox::Ending::ScratchLimit) {
    return Failure{Result::OLE, ending};
  }
  if (outcome.ending != sandbox::Ending::MemoryLimit && outcome.ending != sandbox::Ending::TaskLimit)
    requireFreeAddresses();
  const bool isSegfault = outcome.signal == SIGSEGV;
  if (outcome.ending == sandbox::Ending::MemoryLimit || reportsNoMemory(outcome, program) ||
      (isSegfault && isTooLargeToLoad(program))) {
    return Failure{Result::MLE, job::endingInWords({.ending = sandbox::Ending::MemoryLimit}, limits)};
  }
  if (isSegfault) requireEnoughStack(outcome, limits);
  const std::string cause = printableLine(shortened(lastWords(outcome.errorOutput), 300));
  return Failure{Result::RTE, cause.empty() ? ending : cause + "; " + ending};
}

}  // namespace judge::build
