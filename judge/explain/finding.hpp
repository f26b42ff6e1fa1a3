#pragma once

#include <optional>

#include "explain/messages.hpp"
#include "grading/submission.hpp"

namespace judge::explain {

/// A place in one of the student's own files.
struct SourcePlace {
  std::string file;
  int line = 0;    ///< 0 for none.
  int column = 0;  ///< In bytes from 1, or 0.
};

/// One thing that is wrong with a program.
struct Finding {
  SourcePlace place;
  /// Holds nothing that a run could have chosen, apart from its key and the line.
  Message kind;
  /// Take the place of `kind` when the run was not on a secret test.
  std::vector<Message> details;
  std::optional<Message> note;  ///< Follows either, and is as safe as `kind`.
};

/// A finding whose sentence needs only the line.
inline Finding findingAt(const SourcePlace& place, const std::string& key) {
  return {place, {key, {{"line", std::to_string(place.line)}}}};
}

/// Adds a sentence of detail, which may use the line too.
inline void addDetail(Finding& finding, const std::string& key, std::map<std::string, std::string> values) {
  values.emplace("line", std::to_string(finding.place.line));
  finding.details.push_back({key, std::move(values)});
}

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

/// The request with one line of a student's file changed. Nothing if the change leaves the line as it is.
std::optional<build::BuildRequest> withLineChanged(build::BuildRequest request, const SourcePlace& place,
                                                   const std::function<std::string(std::string)>& change);

}  // namespace judge::explain
