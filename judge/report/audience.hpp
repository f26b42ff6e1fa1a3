#pragma once

#include "model/verdict.hpp"

namespace judge::report {

enum class Audience { Teacher, Student };

/// The verdict as a student may see it: a secret test keeps only its name and verdict, because a program can
/// put its input into its output, exit code, time or memory. The test gap goes too.
Verdict withoutSecrets(const Verdict& verdict);

/// The same for handing to its author: the cause of a JE, which is the operator's business, goes too.
Verdict forFeedback(const Verdict& verdict);

}  // namespace judge::report
