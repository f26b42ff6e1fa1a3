#pragma once

#include <string>

namespace judge::source {

/// One file of a program as UTF-8 with LF line ends. `stated` is the operator's encoding, or empty. Comments
/// may be in any encoding. An unknown one anywhere else is an OperatorError that names the file. A notebook
/// becomes the script of its cells.
std::string decodeSource(const std::string& name, const std::string& bytes, const std::string& stated);

/// The same with U+FFFD for the error, for uses on which no mark depends.
std::string lossySource(const std::string& name, const std::string& bytes, const std::string& stated);

}  // namespace judge::source
