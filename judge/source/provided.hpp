#pragma once

#include "base/source_file.hpp"

// How a teacher's files and a student's become one program.

namespace judge::source {

/// The file of `provided` of which `file`, one of the student's `own`, is a version; or null. Its folder does
/// not count, except where the language makes that a part of its name.
const SourceFile* replacementOf(const SourceFile& file, const SourceFiles& own, const SourceFiles& provided);

/// Makes each side's `#include` of the other's files find them, in whichever folder they lie.
void joinIncludes(SourceFiles& own, SourceFiles& provided);

/// Lets the linker prefer a provided `main` to the student's.
void yieldMain(SourceFiles& own, const SourceFiles& provided);

/// Those of `sources` that no other of them includes, directly or through `files`.
std::vector<std::string> withoutIncluded(std::vector<std::string> sources, const SourceFiles& files);

}  // namespace judge::source
