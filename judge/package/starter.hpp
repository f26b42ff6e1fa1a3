#pragma once

#include "package/problem.hpp"

namespace judge::package {

/// What a student starts from, by the names in the student's folder: the files under `provide`, then
/// attachments/, then starter/. Of two with one name, the later counts.
SourceFiles starterFilesOf(const Problem& problem);

}  // namespace judge::package
