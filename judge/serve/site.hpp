#pragma once

#include "serve/edition.hpp"

namespace judge::serve {

/// Serves a course at `address`, HOST:PORT, until the process ends. Once it is ready, `onReady` hears where
/// it listens and the teacher's link. Whatever keeps it from starting is an OperatorError.
void serveCourse(ServeOptions options, const std::string& address, session::Status& status,
                 const std::function<void(const std::string& url, const std::string& teacherLink)>& onReady);

}  // namespace judge::serve
