#pragma once

#include "package/problem.hpp"

// What the build changes in the text of C and C++ files, and what it reads there. Every line keeps its
// number.

namespace judge::grading {

/// Removes the request for the body and the main of Catch2 or doctest, which the driver brings.
void removeFrameworkBody(SourceFile& file);

/// As flags, the settings under which `file` asks for the body of Catch2 or doctest.
std::vector<std::string> frameworkSettingsIn(const SourceFile& file);

/// Removes each skip that a test reaches whatever the program does. Any other stays, since a test that went
/// on from there could pass without a check.
void removeSkips(SourceFile& file);

/// Whether `file` has a runner of Unity's.
bool runsUnityTests(const SourceFile& file);

/// Adds the main that Unity's generator would write, if the file has tests. It looks after those of CMock's
/// mocks among `teachers` that the file includes. Returns why it cannot, if so.
std::optional<std::string> addUnityRunner(SourceFile& file, const SourceFiles& teachers);

/// Makes each operator== of the student's that only returns true fail the tests that call it. It stays if
/// `reference` has such an operator too, or if it takes only types of the student's that `reference` does not
/// compare, as an allocator's does.
void markEqualToAll(SourceFile& file, const SourceFiles& program, const SourceFiles& reference);

/// What the test files ask for and do not get. `listed` holds the tests that the framework knows of.
std::vector<std::string> warningsAboutNativeTests(const SourceFiles& files,
                                                  const std::vector<package::UnitCase>& listed);

}  // namespace judge::grading
