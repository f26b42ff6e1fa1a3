#pragma once

#include "job/job.hpp"
#include "model/verdict.hpp"
#include "package/test_kind.hpp"

// What a test expects of parts of an output, and of a dialogue. Each check gives the first thing that is
// wrong, in words, or nothing. A pattern that takes too long throws JudgeError, since it might have matched.

namespace judge::grading {

/// `stdout_contains` and `stdout_matches`.
std::optional<std::string> missingFromOutput(const package::SideEffects& effects, const job::Blob& output);

/// What the steps type, each when the program reads.
std::vector<std::string> typedIn(const std::vector<package::DialogueStep>& steps);

/// The outcome with only the text that the program printed: no control sequences, and no echo of its input.
/// The next two functions take this.
job::Outcome asSeenOnTerminal(const std::vector<package::DialogueStep>& steps, job::Outcome outcome);

std::optional<std::string> wrongTurnIn(const std::vector<package::DialogueStep>& steps,
                                       const job::Outcome& outcome);

/// What a person at the terminal would have seen.
Excerpt conversationOf(const std::vector<package::DialogueStep>& steps, const job::Outcome& outcome);

}  // namespace judge::grading
