#pragma once

#include "base/files.hpp"
#include "report/class_results.hpp"

namespace judge::report {

/// The --out folder. The judge knows its own files by their content, not from a list that a killed run could
/// leave out of date.
class ResultsFolder {
 public:
  static constexpr std::string_view kSummary = "summary.json";
  static constexpr std::string_view kGrades = "grades.csv";
  static constexpr std::string_view kJunit = "junit.xml";
  static constexpr std::string_view kMarkdown = "summary.md";
  static constexpr std::string_view kReport = "report.html";
  static constexpr std::string_view kGradebook = "gradebook.csv";
  static constexpr std::string_view kGradebookComments = "gradebook-comments.csv";
  static constexpr std::string_view kFeedbackZip = "feedback.zip";

  /// Makes the folder, and waits for any other judge that is writing there. A folder that cannot be written,
  /// or where somebody else's file would be replaced, is an OperatorError.
  ResultsFolder(fs::path root, const ClassOutline& outline);

  fs::path operator/(std::string_view name) const { return root_ / name; }
  const fs::path& path() const { return root_; }
  static fs::path verdictFile(const fs::path& root, const std::string& student, const std::string& problem);
  fs::path feedbackFile(const std::string& student) const;

  /// Removes the verdicts, pages and unfinished files that earlier runs wrote and `results` does not have.
  void removeStale(const ClassResults& results) const;

  /// The filled gradebook, the blank marks file and feedback.zip look like the teacher's own files, so a
  /// hidden file holds the hash of each. This is whether `name` is free, or as the judge wrote it.
  bool mayReplace(std::string_view name) const;
  /// An OperatorError unless it may.
  void makeRoomFor(std::string_view name) const;
  void writeHashed(std::string_view name, std::string_view bytes) const;
  void removeHashed(std::string_view name) const;

  /// An OperatorError if writing the reports would replace this file of the teacher's.
  void spare(const fs::path& original) const;

  /// Lets another judge in.
  void release() { lock_.reset(); }

 private:
  static constexpr std::string_view kVerdictsFolder = "verdicts";
  static constexpr std::string_view kFeedbackFolder = "feedback";

  void refuseForeignFiles(const ClassOutline& outline) const;
  fs::path hashFile(std::string_view name) const;
  bool owns(std::string_view name) const;
  void removeStaleVerdicts(const ClassResults& results) const;
  void removeStalePages(const ClassResults& results) const;

  fs::path root_;
  UniqueFd lock_;
};

/// An OperatorError unless results can be written there.
void makeWritableFolder(const fs::path& folder);

/// Throws the OperatorError for somebody else's file in the place of a result.
[[noreturn]] void refuseToReplace(const fs::path& file);

/// False for a link, and for whatever cannot be read.
bool fileStartsWith(const fs::path& file, std::string_view start);

inline bool isOwnJson(const fs::path& file) {
  return fileStartsWith(file, "{\n  \"schema\": ");
}

/// Writes atomically, unless the file holds these bytes already: a regrade leaves most files as they are, and
/// replacing a file costs far more than reading it.
void writeIfChanged(const fs::path& file, std::string_view bytes);

}  // namespace judge::report
