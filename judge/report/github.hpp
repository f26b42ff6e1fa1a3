#pragma once

#include "base/files.hpp"
#include "model/verdict.hpp"

namespace judge::report {

struct Annotation {
  std::string level = "error";
  std::string title;
  std::string message;
  std::string file;
  int line = 0;

  /// The workflow command, as one line that no text in it can end.
  std::string command() const;
};

/// For a verdict that is not AC: on the line of the first compiler error or of the explanation, if there is
/// one, in `source`, the file or folder that was graded.
Annotation annotationOf(const Verdict& verdict, const fs::path& source);

/// Appends as much to $GITHUB_STEP_SUMMARY as GitHub accepts.
void appendJobSummary(std::string_view markdown);

}  // namespace judge::report
