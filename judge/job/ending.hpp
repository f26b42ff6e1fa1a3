#pragma once

#include <string>

#include "sandbox/limits.hpp"

namespace judge::job {

/// How a run ended, as the end of a sentence such as "the checker ...".
std::string endingInWords(const sandbox::Usage& usage, const sandbox::Limits& limits);

}  // namespace judge::job
