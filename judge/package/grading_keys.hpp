#pragma once

// What the readers of grading.yaml's keys share. Each mistake is an OperatorError that names its line.

#include "package/reading.hpp"

namespace judge::package {

constexpr double kMostPoints = 1e6;

using FilesByName = std::map<std::string, fs::path>;

double numberUpTo(const Yaml& value, double most, const char* unit);
double positiveUpTo(const Yaml& value, double most, const char* unit);
double readTimeLimit(const Yaml& value);
std::int64_t readMemoryLimit(const Yaml& value);
std::size_t indexOfChoice(const Yaml& value, const std::vector<std::string>& choices);
/// A list, or one value that stands for a list of one.
std::vector<Yaml> oneOrMany(const Yaml& value);
std::string readShellLine(const Yaml& value);

/// The name of a file in a program's own folder.
std::string innerName(const Yaml& value, const std::string& text);

/// `mayBeMissing` is for an answer that `gen` has yet to make.
fs::path pathNamed(const Problem& problem, const Yaml& value, bool mayBeMissing = false);

// These add what they find to the problem's `namedFiles`.

fs::path fileNamed(Problem& problem, const Yaml& value, bool mayBeMissing = false);
/// A list of files and folders, or a map from the name that each should get to its path. Gives the files and
/// the empty folders.
FilesByName entriesNamed(Problem& problem, const Yaml& given);
SourceFiles sourcesNamed(Problem& problem, const Yaml& given);

/// Reads `tests` into `reading.changes`.
void readListedTests(Reading& reading, const Yaml& given);
CourseGrader readCourseGrader(Problem& problem, const Yaml& given);

}  // namespace judge::package
