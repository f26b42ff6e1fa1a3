#pragma once

#include "model/attempt.hpp"

namespace judge::intake {

/// The bytes of a submission's program, without the clutter of editors. In a folder or an archive it is
/// looked for.
AttemptFiles bytesOf(const Submission& submission, const SubmissionSpec& spec);

/// An attempt at `problem` as text that can be built. Whoever uploads can try again, so uploads that are not
/// one program are refused, where the same in a download is a doubt for the teacher.
SubmittedFiles readAttempt(const AttemptFiles& stored, const std::string& problem,
                           const SubmissionSpec& spec);

}  // namespace judge::intake
