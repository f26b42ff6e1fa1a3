#include "cli/findings.hpp"

#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/console.hpp"

namespace judge::cli {

void printFindings(const session::ClassRecord& record, const std::vector<Work>& works) {
  const ClassOutline& found = record.outline();
  std::map<std::string, std::map<std::string, report::TextTable::Cell>> cells;
  std::size_t undecided = 0;
  for (const auto& [student, attempt] : works) {
    const AttemptFiles files = record.store().filesOf(attempt.id);
    const std::size_t count = files.program.size();
    report::TextTable::Cell& cell = cells[student][attempt.problem];
    cell = {attempt.shownPath + (count > 1 ? " and " + counted(count - 1, "more file") : "")};
    if (!attempt.time.commit.empty()) cell.text += ", of " + attempt.time.time;
    if (files.doubt.empty()) continue;
    cell = {"undecided: " + files.doubt, Result::JE};
    ++undecided;
  }
  report::TextTable table;
  table.addRow({{"student"}, {"id"}, {"problem"}, {"found"}});
  for (const Student& student : found.students) {
    auto& problems = cells[student.key];
    if (problems.empty()) problems["-"] = {"nothing", Result::Missing};
    for (const auto& [problem, cell] : problems) table.addRow({{student.key}, {student.id}, {problem}, cell});
  }
  std::string text = table.text(report::Palette(stdout));
  if (!found.unmatched.empty()) text += "\nNot graded:\n";
  for (const UnmatchedFile& file : found.unmatched) text += fmt::format("  {}: {}\n", file.path, file.reason);
  text += fmt::format("\n{}, {}, {} undecided, {} unmatched\n", counted(found.students.size(), "student"),
                      counted(works.size() - undecided, "submission"), undecided, found.unmatched.size());
  report::printUntrusted(stdout, text);
}

}  // namespace judge::cli
