#pragma once

#include "job/worker.hpp"

namespace judge::job {

/// Runs two jobs at once, each one's stdout joined to the other's stdin. The program is stopped as soon as
/// the validator ends with anything but `acceptingCode`.
Dialogue runDialogue(Worker& programWorker, const Job& program, Worker& validatorWorker, const Job& validator,
                     int acceptingCode);

}  // namespace judge::job
