#pragma once

#include <CLI/CLI.hpp>

#include "base/files.hpp"

namespace judge::cli {

/// An option or, if `name` has no dash, an argument that takes a path. An empty one is refused, so that an
/// unset variable in a script cannot turn a check off.
CLI::Option* addPathOption(CLI::App& command, const std::string& name, fs::path& path,
                           const std::string& help);

/// CLI11's own range check lets "nan" through.
CLI::Validator numberBetween(double least, double most);

}  // namespace judge::cli
