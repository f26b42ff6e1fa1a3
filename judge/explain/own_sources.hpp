#pragma once

#include "explain/finding.hpp"
#include "grading/submission.hpp"

namespace judge::explain {

/// Tells the student's own lines from those of libraries and of the problem's included files.
class OwnSources {
 public:
  explicit OwnSources(const grading::Graded& graded);

  /// The place that a compiler or a runtime names, if the student's files have it. A program can print
  /// anything, so nothing of `path` is kept.
  std::optional<SourcePlace> placeOf(const std::string& path, const std::string& line,
                                     const std::string& column = "") const;

  /// A line without its comments; empty if there is no such line.
  std::string codeAt(const std::string& file, int line) const;
  /// Each file's lines, likewise.
  const std::map<std::string, std::vector<std::string>>& lines() const { return lines_; }

 private:
  std::map<std::string, std::vector<std::string>> lines_;
  std::map<std::string, std::string> filesByBuiltName_;
};

}  // namespace judge::explain
