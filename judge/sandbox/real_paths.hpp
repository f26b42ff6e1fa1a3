#pragma once

// Folders that a program knows by another name than their own, and the variables that hold their real paths.

namespace judge::sandbox {

/// A grader's scratch folder, where Gradescope has it.
constexpr const char* kGraderFolder = "/autograder";
constexpr const char* kGraderFolderVariable = "JUDGE_GRADER_FOLDER";

/// Under Landlock, what a program sees as /tmp.
constexpr const char* kOwnTmpVariable = "JUDGE_TMP_FOLDER";
constexpr const char* kOwnTmpFromScratch = "/../root/tmp";

}  // namespace judge::sandbox
