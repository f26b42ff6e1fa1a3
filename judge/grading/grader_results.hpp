#pragma once

#include "model/verdict.hpp"

// Reads what a course's own grader reports. Results that are malformed or unfinished throw JudgeError, whose
// message follows the words "the grader's results", and quotes them only after its first line.

namespace judge::grading {

constexpr std::size_t kMostReportedTests = 10'000;

struct ReportedTest {
  std::string name;
  bool passed = false;
  bool isSkipped = false;
  std::string message;
  std::optional<double> score;
  std::optional<double> maxScore;
  std::string visibility;  ///< Gradescope's word, if it is not "visible".
};

struct GraderResults {
  std::vector<ReportedTest> tests;
  std::optional<double> score;  ///< In the place of the sum of the tests'.
  std::optional<double> maxScore;
  std::string output;
  bool showsOutput = true;
  bool showsLog = false;  ///< Whether students may read what the grader printed.
  bool hasEnd = true;     ///< False if nothing shows that the grader came to its last test.

  double earned() const;
  double possible() const;
};

GraderResults readGradescopeResults(const std::string& json);
GraderResults readJUnitResults(const std::string& xml);
GraderResults readTapResults(const std::string& text);

}  // namespace judge::grading
