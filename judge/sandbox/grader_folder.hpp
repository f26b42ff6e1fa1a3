#pragma once

namespace judge::sandbox {

/// Another name of a grader's scratch folder, where Gradescope has it.
constexpr const char* kGraderFolder = "/autograder";
/// Holds its real path.
constexpr const char* kGraderFolderVariable = "JUDGE_GRADER_FOLDER";

}  // namespace judge::sandbox
