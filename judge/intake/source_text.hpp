#pragma once

#include <string>

namespace judge::intake {

/// One file of a student's program as UTF-8 with LF line ends. `encoding` is the stated one, or empty.
std::string decodeSource(const std::string& name, const std::string& bytes, const std::string& encoding);

}  // namespace judge::intake
