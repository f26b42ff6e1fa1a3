#pragma once

// vpl_evaluate.cases, as the default evaluator of Moodle's Virtual Programming Lab reads it.

#include <optional>
#include <string>
#include <vector>

namespace judge::importers::vpl {

struct Reduction {
  double amount = 0;
  bool isPercent = false;
};

struct Case {
  std::size_t line = 0;
  std::string title;
  std::string input;
  std::vector<std::string> outputs;  ///< Any one is right, in VPL's notation.
  std::optional<int> exitCode;       ///< It is right too, whatever the output.
  std::optional<Reduction> reduction;
  std::string program;
  std::vector<std::string> arguments;
  std::string variation;  ///< In lower case.
  bool hasFailMessage = false;
};

struct CaseFile {
  std::vector<Case> cases;
  std::vector<std::string> warnings;
};

/// What would stop VPL, and the keys of its other evaluator, are an OperatorError that names `file` and the
/// line.
CaseFile readCases(const std::string& text, const std::string& file);

}  // namespace judge::importers::vpl
