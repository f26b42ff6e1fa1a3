#pragma once

#include "grading/settings.hpp"
#include "model/submission.hpp"
#include "package/problem.hpp"

// What grading.yaml changes in how a submission is built.

namespace judge::grading {

/// The language table as the problem changes it.
std::vector<build::Language> changedLanguages(const Settings& settings, const package::Problem& problem);

SubmissionSpec submissionSpecOf(const Settings& settings, const package::Problem& problem);

/// The language of a student's files. For headers alone it is that of the teacher's files.
const build::Language* languageOfWork(const SourceFiles& files, const package::Problem& problem,
                                      const std::vector<build::Language>& languages);

/// Gives each file the name in `submit` that it must stand for: the same but for letter case or folder, or
/// else the only one left with its extension. `start` follows the file that it names.
void nameAsSubmitted(SourceFiles& files, const package::GradingRules& rules, std::string& start);

/// A line for each name in `submit` that the files lack.
std::string missingFilesNote(const SourceFiles& files, const package::GradingRules& rules);

}  // namespace judge::grading
