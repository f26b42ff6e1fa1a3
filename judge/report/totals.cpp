#include "report/totals.hpp"

#include <set>

#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "people/term.hpp"
#include "report/grades_csv.hpp"
#include "report/results_folder.hpp"
#include "report/summary_json.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

constexpr int kTotalsDecimals = 4;

/// Each with a title of its own.
std::vector<StoredTotals> readAssignments(const std::vector<fs::path>& results) {
  std::vector<StoredTotals> all;
  std::set<fs::path> files;
  std::map<std::string, int> titles;
  for (const fs::path& path : results) {
    std::error_code unreadable;
    const fs::path file = fs::is_directory(path, unreadable) ? path / ResultsFolder::kSummary : path;
    StoredTotals& stored = all.emplace_back(readStoredTotals(file));
    if (!files.insert(fs::canonical(file)).second) throw OperatorError("{}: is given twice", path.string());
    if (stored.title.empty()) stored.title = fs::canonical(file).parent_path().filename().string();
    if (const int count = ++titles[stored.title]; count > 1) stored.title += fmt::format(" ({})", count);
  }
  return all;
}

/// The cells after a person's name and id.
std::vector<std::string> termCells(const people::Attendee& person,
                                   const std::vector<StoredTotals>& assignments,
                                   std::vector<std::string>& warnings) {
  const auto number = [](double points) { return decimalText(points, kTotalsDecimals); };
  std::vector<std::string> cells;
  std::vector<std::string> notes;
  double total = 0;
  double maximum = 0;
  bool isKnown = true;
  bool isBounded = true;
  for (std::size_t i = 0; i < assignments.size(); ++i) {
    const StoredTotals& stored = assignments[i];
    const auto place = person.places.find(i);
    const bool isThere = place != person.places.end();
    const StoredTotals::Entry entry = isThere ? stored.entries[place->second] : StoredTotals::Entry();
    cells.push_back(entry.isExcused ? "excused" : isThere && entry.total ? number(*entry.total) : "");
    if (entry.isExcused) continue;
    if (!isThere) {
      notes.push_back(stored.title + (person.isInDoubt ? ": may be another row's student; grade with --roster"
                                                       : ": not in these results, counted as 0"));
    } else if (!entry.total) {
      notes.push_back(stored.title + ": no total yet");
    }
    isKnown = isKnown && entry.total && (isThere || !person.isInDoubt);
    isBounded = isBounded && stored.maxTotal;
    total += entry.total.value_or(0);
    maximum += stored.maxTotal.value_or(0);
  }
  for (const std::string& note : notes) warnings.push_back(person.student.key + ", " + note);
  cells.insert(cells.end(), {isKnown ? number(total) : "", isBounded ? number(maximum) : "",
                             isKnown && isBounded && maximum > 0 ? decimalText(100 * total / maximum) : "",
                             spreadsheetText(joined(notes, ". "))});
  return cells;
}

}  // namespace

Totals totalsOf(const std::vector<fs::path>& results) {
  const std::vector<StoredTotals> assignments = readAssignments(results);
  std::vector<std::vector<Student>> classes;
  std::vector<std::string> headings{"student", "name", "id"};
  for (const StoredTotals& stored : assignments) {
    classes.push_back(stored.students);
    headings.push_back(spreadsheetText(stored.title));
  }
  headings.insert(headings.end(), {"total", "max_total", "percent", "notes"});
  Sheet sheet{.rows = {{headings}}, .style = {.encoding = {.bom = true}}};
  Totals totals;
  for (const people::Attendee& person : people::attendeesOf(classes)) {
    const Student& student = person.student;
    std::vector<std::string> cells = termCells(person, assignments, totals.warnings);
    cells.insert(cells.begin(),
                 {spreadsheetText(student.key), spreadsheetText(student.name), spreadsheetText(student.id)});
    sheet.rows.push_back({std::move(cells)});
  }
  totals.csv = formatSheet(sheet);
  return totals;
}

}  // namespace judge::report
