#pragma once

#include <string>
#include <vector>

#include "base/source_file.hpp"
#include "model/submission.hpp"

namespace judge::intake {

/// What a problem says of the files that it wants.
struct WantedFiles {
  std::vector<std::string> submit;
  std::vector<std::string> provided;
  bool usesMake = false;

  bool operator==(const WantedFiles&) const = default;
};

/// A submission's files, or why there are none to judge.
struct SubmittedFiles {
  SourceFiles files;      ///< In name order. Text is UTF-8 with LF line ends and no BOM.
  SourceFiles dataFiles;  ///< With their bytes as they are.
  std::string start;      ///< The name of the one that starts the program.
  std::string sha256;     ///< Of the bytes as handed in: of the file itself if there is just one.
  std::string refusal;  ///< The student's fault, and a `CE`: a link that dangles or leads out, too much code.
};

/// Reads a submission without the clutter of editors. A file that we may not read, or a submission that is
/// ambiguous, is not the student's fault and throws. `sourceExtensions` are those of every known language,
/// and `encoding` is the stated one.
SubmittedFiles readSubmission(const Submission& submission, std::int64_t maxBytes,
                              const std::vector<std::string>& sourceExtensions,
                              const std::string& encoding = "", const WantedFiles& wanted = {},
                              const std::vector<std::string>& fallbackExtensions = {});

}  // namespace judge::intake
