#pragma once

// The tests of a GitHub Classroom repository, as its own runners understand them.

#include <optional>

#include "importers/format.hpp"
#include "importers/tree.hpp"

namespace judge::importers {

inline const fs::path kAutogradingFile = ".github/classroom/autograding.json";
inline const fs::path kWorkflowFolder = ".github/workflows";

struct ClassroomTest {
  enum class Runner { Json, Action, Pytest };
  enum class Check { None, Contains, Exact, Regex };

  Runner runner = Runner::Json;
  std::string name;
  std::string setup;
  std::string command;
  std::string input;
  Check check = Check::None;
  std::string expected;  ///< For the output once that is trimmed, and with Runner::Json has LF line ends.
  double minutes = 1;
  double points = 0;
  /// The workflow's own `run` steps before it, as a bash script that stops where the job would.
  std::string steps;
  int job = 0;  ///< The tests of one job share a folder.
};

/// `file` is an autograding.json, wherever it lies.
std::vector<ClassroomTest> readAutogradingFile(const fs::path& file, const std::string& encoding,
                                               Output& output);

/// Whether the text of a workflow has a step that grades.
bool hasClassroomGrader(const std::string& workflow);

std::vector<ClassroomTest> readClassroomWorkflow(const fs::path& file, const SourceTree& tree,
                                                 Output& output);

}  // namespace judge::importers
