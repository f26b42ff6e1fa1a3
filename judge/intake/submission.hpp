#pragma once

#include <string>
#include <vector>

#include "base/source_file.hpp"
#include "model/submission.hpp"

namespace judge::intake {

/// Reads a submission without the clutter of editors.
SubmittedFiles readSubmission(const Submission& submission, const SubmissionSpec& spec);

}  // namespace judge::intake
