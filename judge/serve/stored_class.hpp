#pragma once

#include "serve/ledger.hpp"
#include "session/pipeline.hpp"

// From what a server has stored to what the pipeline grades.
namespace judge::serve {

/// Writes the files of one hand-in into `folder`.
Submission submissionIn(const fs::path& folder, const SourceFiles& files, const std::string& student,
                        const std::string& problem);

/// Gives the attempt what a mark needs of its verdict.
void noteVerdict(Attempt& attempt, const Verdict& verdict, const Submission& submission,
                 const session::Session& session);

struct StoredClass {
  Class counted;
  std::vector<course::StudentOverrides> terms;  ///< For each student, in order. None without an assignment.
  std::optional<course::Assignment> assignment;
};

/// A data folder as a class, with the attempts that count under the session's assignment. To know which,
/// it grades them all, unless the session `runsNothing`. The server may be running.
StoredClass readStoredClass(session::Session& session, const fs::path& folder, bool runsNothing);

}  // namespace judge::serve
