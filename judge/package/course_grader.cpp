// Reads `grader` in grading.yaml.

#include "package/grading_keys.hpp"

namespace judge::package {

CourseGrader readCourseGrader(Problem& problem, const Yaml& given) {
  given.requireKnownKeys(
      {"run", "files", "results", "results_file", "time_limit", "memory_limit", "max_score", "visible"});
  if (!given["run"]) given.fail("needs 'run', the shell line that grades one submission");
  if (!given["results"]) given.fail("needs 'results', which is gradescope, junit or tap");
  CourseGrader grader{readShellLine(given["run"]), entriesNamed(problem, given["files"]),
                      static_cast<ResultsFormat>(indexOfChoice(given["results"], kResultsFormatNames))};
  if (const Yaml file = given["results_file"]) grader.resultsFile = innerName(file, file.text());
  if (const Yaml limit = given["time_limit"]) grader.timeSeconds = readTimeLimit(limit);
  if (const Yaml limit = given["memory_limit"]) grader.memoryBytes = readMemoryLimit(limit);
  if (const Yaml most = given["max_score"]) grader.maxScore = positiveUpTo(most, kMostPoints, "points");
  grader.visible = given["visible"].texts();
  if (!grader.visible.empty() && grader.format == ResultsFormat::Gradescope)
    given["visible"].fail("Gradescope's results say for themselves which tests are visible");
  for (const auto& [name, path] : grader.files) {
    if (isWithin(name, "submission"))
      given["files"].fail(
          "submission/ is for the student's work; list what belongs in there under 'provide'");
  }
  return grader;
}

}  // namespace judge::package
