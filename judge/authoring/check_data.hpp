#pragma once

#include "authoring/findings.hpp"
#include "grading/grader.hpp"

// Both need Grader::prepare().

namespace judge::authoring {

/// Every input must be valid, but for those in data/invalid_input.
void checkInputs(grading::Grader& grader, Findings& findings);

/// The checker must accept the answers and data/valid_output, and refuse junk and data/invalid_output.
void checkAnswers(grading::Grader& grader, Findings& findings);

}  // namespace judge::authoring
