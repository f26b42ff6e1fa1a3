#pragma once

#include "report/feedback_pages.hpp"

namespace judge::report {

/// The feedback pages under the names by which Moodle hands them out. It goes by the number in a folder's
/// name alone, which is a participant's, or in a team assignment a group's. The two are counted apart, so a
/// number of the wrong kind leads to somebody else.
class FeedbackZip {
 public:
  /// `outline` has its students in the order of the results, and must outlive this.
  explicit FeedbackZip(const ClassOutline& outline);

  bool isEmpty() const { return folders_.empty(); }

  struct Packed {
    std::string bytes;
    std::string notes;  ///< Who gets no page, and what to mind at the upload.
  };

  /// `shown` is as for FeedbackPages::write(), which has filled `folder`.
  Packed pack(const FeedbackPages& pages, const std::vector<Mark>& shown, const ResultsFolder& folder) const;

 private:
  struct Folder {
    Student owner;                      ///< With the number.
    std::vector<std::size_t> students;  ///< One, or the members of a team who have marks of their own.
    bool isTeam = false;
  };

  /// The teams whose numbers are also those of participants outside them.
  std::vector<std::string> clashes() const;

  const ClassOutline& outline_;
  std::map<std::string, Folder> folders_;  ///< By number.
  std::vector<std::string> unnumbered_;
};

}  // namespace judge::report
