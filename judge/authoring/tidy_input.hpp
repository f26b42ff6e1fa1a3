#pragma once

#include <string>
#include <string_view>

namespace judge::authoring {

/// Typed or pasted text as a test's input: UTF-8 with no BOM, LF after each line, no spaces at the end of a
/// line, and no blank lines at the start or the end.
std::string tidyInput(std::string_view bytes);

}  // namespace judge::authoring
