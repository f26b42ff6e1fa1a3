#pragma once

#include "build/program.hpp"
#include "job/ending.hpp"

namespace judge::build {

/// The call that the sandbox refused in a run, with the setting that allows it, if there is one. Empty if it
/// refused none.
std::string refusalInWords(const job::Outcome& outcome);

/// Whether the sandbox refused a call that the program may have needed. `system("pause")` and its like try to
/// start a process, but no program depends on them.
bool missedRefusedCall(const job::Outcome& outcome, const SourceFiles& sources);

/// Whether a build worked, with the start of the compiler's message and the limit that stopped it.
CompileResult compileResultOf(const job::Outcome& outcome, const job::Job& job);

struct Failure {
  Result verdict;
  std::string message;
};

/// The verdict of a run that did not end well, whatever it printed; nothing for one that did. Throws
/// JudgeError if this machine may be the cause.
std::optional<Failure> failureOf(const job::Outcome& outcome, const Program& program,
                                 const sandbox::Limits& limits);

/// Whether stderr shows that the language's runtime ran out of memory.
bool reportsNoMemory(const job::Outcome& outcome, const Program& program);

}  // namespace judge::build
