#pragma once

#include <string>
#include <vector>

#include "base/source_file.hpp"
#include "job/job.hpp"

// What a program and its unit tests need beyond the files that a build in C, C++ or Java takes at first
// sight.

namespace judge::grading {

/// The sources of `handedIn` that `built` lacks and cannot do without. Such a helper may look like a test, by
/// its name or by what it imports.
SourceFiles neededHelpers(const SourceFiles& handedIn, const SourceFiles& built, const SourceFiles& tests);

/// The strings in the code of `tests` that could be relative paths.
std::vector<std::string> pathsNamedIn(const SourceFiles& tests);

/// A test may read the program's source. This puts it where the test looks for it.
void addSourcesThatTestsRead(const SourceFiles& tests, const SourceFiles& program, job::Blobs& folder);

/// Unless a file and a folder would have one name.
void addIfFree(job::Blobs& files, const std::string& path, const job::Blob& blob);

}  // namespace judge::grading
