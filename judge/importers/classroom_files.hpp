#pragma once

// Whose each file of a Classroom template is. The teacher's replace a student's copies.

#include <set>

#include "importers/classroom_tests.hpp"

namespace judge::importers {

struct TemplateFiles {
  /// Tests and their data, build files, the settings of tools, and the scripts that set up or judge.
  std::set<fs::path> teachers;
  std::set<fs::path> starters;
  bool hasStarterCode = false;
};

TemplateFiles sortTemplate(const SourceTree& tree, const std::vector<ClassroomTest>& tests);

/// The files of the tree that a script runs.
std::vector<fs::path> filesRunBy(const std::string& script, const SourceTree& tree);

bool isProgramSource(const fs::path& file);
bool isShellScript(const SourceTree& tree, const fs::path& file);

/// Shell lines that remove what a student could add to overrule the teacher's files, such as a conftest.py or
/// a GNUmakefile. Empty if there is nothing to overrule.
std::string linesAgainstAdditions(const std::set<fs::path>& teachers);

}  // namespace judge::importers
