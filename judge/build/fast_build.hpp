#pragma once

#include "build/precompiled_headers.hpp"

namespace judge::build {

/// Does the work of `plain`, the compile job of one C or C++ source, with precompiled headers and a static
/// link, which makes each test start sooner. Wherever that might end differently, the plain way decides.
job::Outcome buildFast(job::Runner& runner, PrecompiledHeaders& headers, const Toolchain& toolchain,
                       const job::Job& plain, const HeaderSet& included);

}  // namespace judge::build
