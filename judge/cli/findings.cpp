#include "cli/findings.hpp"

#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/console.hpp"

namespace judge::cli {
namespace {

std::string describedFiles(const Submission& submission) {
  const std::size_t count = submission.files.size();
  return submission.shownPath + (count > 1 ? " and " + counted(count - 1, "more file") : "");
}

report::TextTable findingsTable(const Class& found) {
  std::map<std::string, std::map<std::string, report::TextTable::Cell>> work;
  for (const Submission& each : found.submissions) work[each.student][each.problem] = {describedFiles(each)};
  for (const UndecidedWork& each : found.undecided) {
    work[each.student][each.problem] = {"undecided: " + each.reason, Result::JE};
  }
  report::TextTable table;
  table.addRow({{"student"}, {"id"}, {"problem"}, {"found"}});
  for (const Student& student : found.students) {
    auto& problems = work[student.key];
    if (problems.empty()) problems["-"] = {"nothing", Result::Missing};
    for (const auto& [problem, cell] : problems) table.addRow({{student.key}, {student.id}, {problem}, cell});
  }
  return table;
}

}  // namespace

void printFindings(const Class& found) {
  std::string text = findingsTable(found).text(report::Palette(stdout));
  if (!found.unmatched.empty()) text += "\nNot graded:\n";
  for (const UnmatchedFile& file : found.unmatched) text += fmt::format("  {}: {}\n", file.path, file.reason);
  text += fmt::format("\n{}, {}, {} undecided, {} unmatched\n", counted(found.students.size(), "student"),
                      counted(found.submissions.size(), "submission"), found.undecided.size(),
                      found.unmatched.size());
  report::printUntrusted(stdout, text);
}

}  // namespace judge::cli
