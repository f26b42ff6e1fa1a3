#pragma once

#include "authoring/export.hpp"

namespace judge::authoring {

/// The statement, the starter files and the visible tests, as a problem that `judge run` reads. A checker
/// that shares code with the reference solution stays out, unless `withChecker`.
Export exportForStudents(const package::Problem& problem, bool withChecker, const LazyProblem& prepared);

}  // namespace judge::authoring
