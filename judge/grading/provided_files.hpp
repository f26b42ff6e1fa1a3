#pragma once

#include "build/program.hpp"
#include "package/grading_rules.hpp"

// Where the teacher's files go among the student's, and which of the student's give way.

namespace judge::grading {

/// Whether a project's Makefile or CMakeLists.txt is the teacher's.
bool providesBuildFile(const package::GradingRules& rules);

/// Whether the student's files stay just where they lie. They are ours to arrange if we compile them, or if
/// the teacher has both named them and written their build file.
bool keepsLayout(const package::GradingRules& rules);

/// Takes from the request, which holds the student's work, all that `provided` replaces. Its `workingFiles`
/// become the provided files, with a copy wherever the student's other files would look for one.
void makeWayFor(SourceFiles provided, const package::GradingRules& rules, build::BuildRequest& request);

/// Those of the student's `files` that no provided one replaces.
SourceFiles withoutReplaced(const SourceFiles& files, const package::GradingRules& rules);

}  // namespace judge::grading
