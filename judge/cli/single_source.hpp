#pragma once

#include "grading/settings.hpp"
#include "intake/submission.hpp"
#include "package/problem.hpp"

namespace judge::cli {

/// The file or folder that the operator named, as a submission. The student is named after the folder that
/// holds it. A missing file, or one in no known language, is an OperatorError.
Submission submissionAt(const fs::path& source, const package::Problem& problem,
                        const grading::Settings& settings);

}  // namespace judge::cli
