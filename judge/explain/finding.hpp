#pragma once

#include <optional>

#include "grading/submission.hpp"
#include "model/annotation.hpp"
#include "source/cells.hpp"

namespace judge::explain {

/// One thing that is wrong with a program.
struct Finding {
  Place place;  ///< In one of the student's own files.
  /// Holds nothing that a run could have chosen, apart from its key and the line.
  Message kind;
  /// Take the place of `kind` when the run was not on a secret test.
  std::vector<Message> details;
  std::optional<Message> note;  ///< Follows either, and is as safe as `kind`.
};

/// The sentence may use the line, as well as `values`.
inline Message sentenceAt(const Place& place, const std::string& key,
                          std::map<std::string, std::string> values = {}) {
  values.emplace("line", std::to_string(place.cell > 0 ? place.cellLine : place.line));
  if (place.cell > 0) values.emplace("cell", std::to_string(place.cell));
  return {key, std::move(values)};
}

inline Finding findingAt(const Place& place, const std::string& key,
                         std::map<std::string, std::string> values = {}) {
  return {place, sentenceAt(place, key, std::move(values))};
}

inline void addDetail(Finding& finding, const std::string& key, std::map<std::string, std::string> values) {
  finding.details.push_back(sentenceAt(finding.place, key, std::move(values)));
}

/// Tells the student's own lines from those of libraries and of the problem's included files.
class OwnSources {
 public:
  explicit OwnSources(const grading::Graded& graded);

  /// The place that a compiler or a runtime names, if the student's files have it. A program can print
  /// anything, so nothing of its path is kept.
  std::optional<Place> placeOf(const Place& named) const;

  /// A line of one of the files, with its cell if it has one.
  Place placeAt(const std::string& file, int line) const;

  /// A line without its comments; empty if there is no such line.
  std::string codeAt(const std::string& file, int line) const;
  /// Each file's lines, likewise.
  const std::map<std::string, std::vector<std::string>>& lines() const { return lines_; }

 private:
  std::map<std::string, std::vector<std::string>> lines_;
  std::map<std::string, std::string> filesByBuiltName_;
  std::map<std::string, std::vector<source::Cell>> cells_;  ///< With only their numbers and lines.
};

/// The request with one line of a student's file changed. Nothing if the change leaves the line as it is.
std::optional<build::BuildRequest> withLineChanged(build::BuildRequest request, const Place& place,
                                                   const std::function<std::string(std::string)>& change);

}  // namespace judge::explain
