#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace judge::build {

/// The strong global symbols that a 64-bit object file defines, or nothing if it is not such a file.
std::optional<std::vector<std::string>> definedSymbols(std::string_view object);

/// The address space that a 64-bit executable's code and globals take, read from its start; else 0.
std::uint64_t imageBytes(std::string_view executable);

}  // namespace judge::build
