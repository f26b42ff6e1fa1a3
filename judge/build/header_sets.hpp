#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/source_file.hpp"

namespace judge::build {

using HeaderSet = std::set<std::string>;

/// What a C++ source does before anything else, in itself or in the program's own headers. Reading any of
/// the headers first, in any order but after the macros, leaves its meaning as it is.
struct LeadingIncludes {
  std::vector<std::string> macros;  ///< As `-D` takes them.
  HeaderSet headers;
};

LeadingIncludes leadingIncludesOf(const std::string& source, const SourceFiles& files);

/// The same for a file of tests, with only those of `ofFramework` as its headers. It ends at any other header
/// that is not a standard one: a student's must not see what the framework includes, unless the tests say so.
LeadingIncludes leadingFrameworkOf(const SourceFile& tests, const HeaderSet& ofFramework);

/// Whether a file could change the standard library's templates after its headers: by adding to namespace
/// std, or by a pragma of the compiler's.
bool reachesIntoLibrary(const SourceFile& file);

/// Roughly the milliseconds that precompiling saves each program.
int costOf(const HeaderSet& headers);

/// The costliest of `sets` that holds nothing beyond `included`, or an empty set.
HeaderSet bestSubset(const std::vector<HeaderSet>& sets, const HeaderSet& included);

/// Of the sets that these sources open with, the commonest first, each that would speed up at least
/// `leastUses` of them beyond what is `built`. The costliest comes first.
std::vector<HeaderSet> setsToPrecompile(const std::vector<HeaderSet>& programs, std::vector<HeaderSet> built,
                                        int leastUses);

}  // namespace judge::build
