#pragma once

#include <optional>

#include "base/files.hpp"

namespace judge::package {

/// What the name of a file in a bare folder says about it.
struct BareName {
  bool isInput = false;
  std::string stem;   ///< Its path without the extension.
  std::string loose;  ///< Shared by `input/in_1.txt` and `output/out1.txt`.
};

/// None if the file is named like neither an input nor an answer.
std::optional<BareName> readBareName(const fs::path& relative);

/// Whether students may see the test of this name: it, or its top folder, is "sample" or "example" with an
/// optional number.
bool isBareSample(const std::string& name);

}  // namespace judge::package
