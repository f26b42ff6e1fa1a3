#pragma once

#include "grading/problem_setup.hpp"

// What grading does for notebooks. source/cells.hpp says how one is held.

namespace judge::grading {

/// Whether every test starts the program itself, with no arguments and no files.
bool testsGiveOnlyStdin(const package::Problem& problem);

/// Reads the notebooks of one of the problem's own programs, unless they only lie beside it. One that cannot
/// be read is an OperatorError.
void readNotebooksOf(const ProblemSetup& setup, const package::PackageProgram& example, SourceFiles& files);

/// Runs each notebook by itself, with nothing that is secret, and tells which cells fail. Warnings go to the
/// compiler's message, and a program none of whose cells compiles is refused.
std::vector<Annotation> reviewCells(const ProblemSetup& setup, const build::BuildRequest& request,
                                    build::Program& program);

/// Gives each line of a notebook that the verdict names by its cell.
void placeByCells(Verdict& verdict);

}  // namespace judge::grading
