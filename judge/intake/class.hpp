#pragma once

#include <map>
#include <string>
#include <vector>

#include "intake/submission.hpp"
#include "model/class.hpp"

// From a folder or a course site's download to who handed in which files, and when. readClass() walks the
// layouts down to students and finds each one's programs; submission.hpp reads their bytes. Nothing here runs
// a program or says which attempt counts.

namespace judge::intake {

/// A problem and what students may call it: its titles and aliases.
struct ProblemNames {
  std::string name;
  std::vector<std::string> otherNames;
  SubmissionSpec wanted;
};

/// The files that the teacher says are one student's answers.
struct FileChoice {
  std::string who;                           ///< An id, a login or a name.
  std::string where;                         ///< The file and line that say so.
  std::map<std::string, std::string> files;  ///< By problem.
};

struct IntakeRules {
  std::vector<ProblemNames> problems;
  std::vector<std::string> sourceExtensions;  ///< Of every known language, with the dot.
  fs::path roster;                            ///< A CSV file, or empty.
  std::string encoding;  ///< Of names and of the roster where they are not Unicode; empty to detect it.
  std::vector<fs::path> ownFolders;  ///< The problems and the results, which may lie among the students.
  std::vector<FileChoice> choices;
  /// Those of `sourceExtensions` whose files count only where there is no other answer.
  std::vector<std::string> fallbackExtensions;
  bool leavesClones = false;  ///< Whether students' git repositories are only listed, in Class::clones.
};

class ProblemIndex;

/// By the student's key.
std::map<std::string, FileChoice> choicesOf(const std::vector<Student>& students, const IntakeRules& rules,
                                            const ProblemIndex& problems);

/// Keeps the order of a student's attempts at one problem.
void sortLists(Class& found);

/// Reads a folder or an archive.
Class readClass(const fs::path& path, const IntakeRules& rules);

}  // namespace judge::intake
