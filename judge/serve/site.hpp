#pragma once

#include "serve/course_snapshot.hpp"

// `judge serve`: a front end with no rules of its own. http.cpp reads requests, site.cpp says who may take
// which route, the pages ask an AttemptPolicy for every mark, and a SubmissionService stores and grades what
// comes in.

namespace judge::serve {

/// Serves a course at `address`, HOST:PORT, until the process ends. Once it is ready, `onReady` hears where
/// it listens and the teacher's link. Whatever keeps it from starting is an OperatorError.
void serveCourse(ServeOptions options, const std::string& address, session::Status& status,
                 const std::function<void(const std::string& url, const std::string& teacherLink)>& onReady);

}  // namespace judge::serve
