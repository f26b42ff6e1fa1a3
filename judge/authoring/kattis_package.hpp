#pragma once

#include "authoring/export.hpp"

namespace judge::authoring {

/// Writes a problem of any format anew as a Kattis package. What that cannot express is a warning, or an
/// OperatorError if no program could then be judged rightly.
Export asKattisPackage(const package::Problem& problem, ExportFormat format, const LazyProblem& prepared);

/// The files of a problem's statements, with the pictures that they show, and no slides or solutions.
std::vector<fs::path> statementFilesOf(const package::Problem& problem);

}  // namespace judge::authoring
