#pragma once

#include "model/verdict.hpp"

namespace judge::report {

/// The document of schemas/verdict.schema.json. For the teacher it loses nothing; for a student it is of
/// the public studentView().
std::string verdictToJson(const Verdict& verdict, Audience audience = Audience::Teacher);

/// A document that is not a verdict is an OperatorError that names `file`.
Verdict verdictFromJson(std::string_view text, const std::string& file);

/// How every verdict of this student and problem starts.
std::string verdictJsonStart(const std::string& student, const std::string& problem);

}  // namespace judge::report
