#pragma once

#include "report/feedback_pages.hpp"
#include "session/class_record.hpp"

namespace judge::session {

/// A class's marks as they would go to its students, with their comments and feedback pages. They are those
/// of `judge grade`.
class FinishedMarks {
 public:
  struct Entry {
    std::size_t place = 0;  ///< In the class.
    Mark mark;
    std::string whyNot;  ///< Why it must not be sent yet, or empty.
    std::string comment;
    std::string basis;  ///< As in store::SentPart.
    std::vector<std::string> cautions;
    bool isForNothing = false;  ///< There is no work, and no person gave points.
  };

  /// Grades what has no current verdict. The pages of those in `teams`, by their keys, bear the team's name.
  FinishedMarks(Session& session, ClassRecord& record, const explain::ExplainOptions& explain,
                const std::map<std::string, std::string>& teams);

  /// Null for somebody who gets no mark.
  const Entry* find(const std::string& student) const;
  std::string pageOf(const Entry& entry) const { return pages_.pageOf(entry.place, entry.mark); }

 private:
  const std::vector<Work> works_;
  report::ClassResults results_;
  report::Spool spool_;
  report::FeedbackPages pages_{results_, spool_};
  std::map<std::string, Entry> entries_;
};

}  // namespace judge::session
