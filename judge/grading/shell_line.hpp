#pragma once

#include "grading/problem_setup.hpp"

// Tests whose `run` is a shell line of the teacher's.

namespace judge::grading {

bool hasShellLines(const package::Problem& problem);

/// What the student handed in and what came of the build, with the program under the name that the teacher
/// knows it by. `start` is a run of the program. A program that needs a runtime becomes a script, which takes
/// its command from variables that are added to `shell`: no name of a student's is ever read by a shell.
job::Blobs folderOfWork(const ProblemSetup& setup, const build::Program& program, const job::Job& start,
                        job::Job& shell);

/// Runs `line` in that folder, under the limits of `start`.
job::Job shellLineJob(const ProblemSetup& setup, const build::Program& program, const job::Job& start,
                      const std::string& line);

/// Their texts, each after a line end.
std::string shellScriptsAmong(const job::Blobs& files);

/// Throws JudgeError if this machine lacked a command of the teacher's `script`.
void requireCommands(const ProblemSetup& setup, const std::string& script, const job::Job& job,
                     const job::Outcome& outcome);

}  // namespace judge::grading
