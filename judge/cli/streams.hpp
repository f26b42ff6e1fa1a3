#pragma once

namespace judge::cli {

/// From now on no write to stdout or stderr fails, so a full, closed or broken stream never stops the work.
void guardStandardStreams();

/// Flushes stdout. It is a JudgeError if any of it was lost, other than by a reader that left.
void requireOutputWritten();

}  // namespace judge::cli
