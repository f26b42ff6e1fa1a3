#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace judge::build {

/// The programs that the shims of this name on PATH would start. A shim of rustup, pyenv, asdf or their like
/// needs its manager's settings, which the sandbox hides, so the manager is asked outside it.
std::vector<fs::path> programsBehindShims(const std::string& name);

}  // namespace judge::build
