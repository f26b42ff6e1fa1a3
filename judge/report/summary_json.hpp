#pragma once

#include <map>

#include "base/files.hpp"
#include "report/class_results.hpp"

namespace judge::report {

/// The document of schemas/summary.schema.json.
std::string summaryToJson(const ClassResults& results);

class JsonFields;

/// The same without its results and marks, and with the rest of the outline. It loses nothing.
void listFields(JsonFields& json, ClassOutline& outline);

/// What a summary.json holds of each student's total: the mark, or else the sum of the scores.
struct StoredTotals {
  struct Entry {
    std::optional<double> total = 0.0;
    bool isExcused = false;
    std::string awaitsDays;  ///< This and the next are as in Mark.
    DayClaim claim;
  };

  fs::path file;
  std::string name;  ///< Of the assignment. Empty without one, and in the results of earlier releases.
  bool hasDeadline = false;
  std::string title;  ///< Empty without an assignment.
  std::vector<Student> students;
  std::vector<Entry> entries;  ///< One for each student.
  std::optional<double> maxTotal = 0.0;
};

StoredTotals readStoredTotals(const fs::path& file);

/// By student and problem.
using EarlierResults = std::map<std::pair<std::string, std::string>, ResultCell>;

/// The results in a summary.json of at most 256 MiB and 16 levels.
EarlierResults readEarlierResults(const fs::path& file);

}  // namespace judge::report
