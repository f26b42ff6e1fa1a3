#pragma once

#include "grading/prepared_problem.hpp"

namespace judge::authoring {

struct ExportedFile {
  job::Blob content;
  bool executable = false;
};

/// A problem as files for someone else. It needs nothing outside itself: links become copies, and tests get
/// LF line ends.
struct Export {
  std::map<std::string, ExportedFile> files;
  std::size_t tests = 0;
  std::vector<std::string> warnings;

  void add(const std::string& name, std::string text);
  void addFile(const std::string& name, const fs::path& file);
  void addProgram(const std::string& folder, const SourceFiles& program);
};

/// Prepares the problem, once. An export asks only if something must be run.
using LazyProblem = std::function<const grading::PreparedProblem&()>;

enum class ExportFormat {
  Own,         ///< A Kattis package as it is; anything else as version 2025-09, with its scores.
  Legacy,      ///< For problemtools.
  Version2025  ///< For BAPCtools, which reads no scores.
};

Export exportPackage(const package::Problem& problem, ExportFormat format, const LazyProblem& prepared);

/// The statement, the starter files and the visible tests, as a problem that `judge run` reads. A checker
/// that shares code with the reference solution stays out, unless `withChecker`.
Export exportForStudents(const package::Problem& problem, bool withChecker, const LazyProblem& prepared);

/// Makes or replaces a zip, atomically. Equal files give equal bytes.
void writeZip(const package::Problem& problem, const Export& exported, const fs::path& zip);

/// A YAML scalar for any text.
std::string yamlText(std::string_view text);
std::string yamlList(const std::vector<std::string>& texts);

}  // namespace judge::authoring
