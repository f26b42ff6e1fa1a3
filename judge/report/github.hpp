#pragma once

#include <map>
#include <mutex>

#include "base/files.hpp"
#include "model/verdict.hpp"
#include "report/checks.hpp"

namespace judge::report {

struct GithubAnnotation {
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
GithubAnnotation githubAnnotationOf(const Verdict& verdict, const fs::path& source);

/// Appends as much to $GITHUB_STEP_SUMMARY as GitHub accepts.
void appendJobSummary(std::string_view markdown);

/// The few annotations of a class that GitHub will show: failed checks, judge errors, then other failures.
class ClassAnnotations {
 public:
  /// Thread-safe.
  void add(std::size_t cell, const Verdict& verdict, const fs::path& source);

  std::string commands(const ClassResults& results, const std::vector<CheckOutcome>& checks) const;

 private:
  std::mutex mutex_;
  std::map<std::pair<bool, std::size_t>, GithubAnnotation> first_;
};

}  // namespace judge::report
