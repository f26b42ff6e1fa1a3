#include "report/totals.hpp"

#include <algorithm>
#include <set>

#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "course/free_days.hpp"
#include "report/grades_csv.hpp"
#include "report/term_results.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

std::string totalsNumber(std::optional<double> points) {
  constexpr int kDecimals = 4;
  return points ? decimalText(*points, kDecimals) : "";
}

/// Gives the results the name by which the term knows them.
void placeInTerm(StoredTotals& stored, const fs::path& path, const course::Term& term) {
  if (term.groups.empty()) return;
  if (const std::string folder = stored.file.parent_path().filename();
      !term.has(stored.name) && term.has(folder))
    stored.name = folder;
  if (!term.has(stored.name)) {
    throw OperatorError("{}: '{}' is in no group of {}; leave it out, or put it in a group of weight 0%{}",
                        path.string(), stored.name, term.file.string(),
                        didYouMean(stored.name, term.names()));
  }
  if (!stored.maxTotal)
    throw OperatorError("{}: has a problem with no maximum score, so it cannot be weighted", path.string());
}

/// Each with a title of its own, and in the order of the term.
std::vector<StoredTotals> readAssignments(const std::vector<fs::path>& results,
                                          const std::optional<course::Term>& term) {
  std::vector<StoredTotals> all;
  std::set<fs::path> files;
  std::map<std::string, fs::path> names;
  std::map<std::string, int> titles;
  for (const fs::path& path : results) {
    StoredTotals& stored = all.emplace_back(readResults(path, term && term->freeLateDays > 0));
    if (!files.insert(stored.file).second) throw OperatorError("{}: is given twice", path.string());
    if (const int count = ++titles[stored.title]; count > 1) stored.title += fmt::format(" ({})", count);
    if (!term) continue;
    placeInTerm(stored, path, *term);
    if (const auto [other, isNew] = names.emplace(stored.name, path); !isNew) {
      throw OperatorError("{}: holds the results of '{}', as {} does; give one of them", path.string(),
                          stored.name, other->second.string());
    }
  }
  const std::vector<std::string> order = term ? term->names() : std::vector<std::string>();
  std::ranges::stable_sort(all, {},
                           [&](const StoredTotals& each) { return std::ranges::find(order, each.name); });
  return all;
}

/// One person's row, as it comes about.
class TotalsRow {
 public:
  TotalsRow(const TermResults& results, const people::Attendee& person) : results_(results), person_(person) {
    for (std::size_t i = 0; i < assignments().size(); ++i) {
      const bool isThere = person.places.contains(i);
      marks_.push_back(isThere ? assignments()[i].entries[person.places.at(i)] : StoredTotals::Entry());
      if (!isThere && person.isInDoubt) marks_.back().total.reset();
    }
  }

  /// In the place of whatever the results were graded with. `unseen` are the claims of other assignments.
  void spendFreeDays(int budget, std::vector<DayClaim> unseen) {
    std::ranges::move(results_.claimsOf(person_), std::back_inserter(unseen));
    left_ = {budget, budget};
    for (const course::Spending& spending : course::spendFreeDays(budget, std::move(unseen))) {
      left_ = spending.left;
      if (const std::size_t i = indexOf(spending.assignment); person_.places.contains(i)) apply(spending, i);
    }
  }

  void noteWhatIsOpen() {
    for (std::size_t i = 0; i < marks_.size(); ++i) {
      if (!person_.places.contains(i)) {
        note(warnings, i,
             person_.isInDoubt ? "may be another row's student; grade with --roster"
                               : "not in these results, counted as 0");
      } else if (!marks_[i].total && !marks_[i].isExcused) {
        note(warnings, i,
             "no total yet" + (marks_[i].awaitsDays.empty() ? "" : ", as " + marks_[i].awaitsDays));
      }
    }
  }

  /// For a term with no groups.
  void addAll() {
    for (std::size_t i = 0; i < marks_.size(); ++i) {
      if (!marks_[i].isExcused) add(marks_[i].total, assignments()[i].maxTotal);
    }
  }

  /// A group with nothing that counts is left out of the maximum too.
  void addGroup(const course::Term::Group& group) {
    std::vector<std::size_t> places;
    std::vector<course::Earned> earned;
    for (const std::string& name : group.assignments) {
      const std::size_t i = indexOf(name);
      if (i == marks_.size() || marks_[i].isExcused) continue;
      places.push_back(i);
      earned.push_back({marks_[i].total.value_or(0), assignments()[i].maxTotal.value()});
    }
    const bool counts = std::ranges::any_of(earned, [](const course::Earned& each) { return each.most > 0; });
    const bool isOpen = std::ranges::any_of(places, [&](std::size_t i) { return !marks_[i].total; });
    std::optional<double> points;
    if (counts && !isOpen) points = group.weight * shareOfGroup(group, places, earned);
    if (counts && group.weight > 0) add(points, group.weight);
    groupCells_.push_back(totalsNumber(points));
  }

  std::vector<std::string> cells(bool hasFreeDays) const {
    const Student& student = person_.student;
    std::vector<std::string> cells{spreadsheetText(student.key), spreadsheetText(student.name),
                                   spreadsheetText(student.id)};
    for (std::size_t i = 0; i < marks_.size(); ++i)
      cells.push_back(marks_[i].isExcused          ? "excused"
                      : person_.places.contains(i) ? totalsNumber(marks_[i].total)
                                                   : "");
    cells.insert(cells.end(), groupCells_.begin(), groupCells_.end());
    if (hasFreeDays) cells.push_back(left_.isCertain() ? std::to_string(left_.least) : "");
    cells.insert(cells.end(), {totalsNumber(total_), totalsNumber(most_),
                               total_ && most_ > 0.0 ? decimalText(100 * *total_ / *most_) : "",
                               spreadsheetText(joined(notes_, ". "))});
    return cells;
  }

  std::vector<std::string> warnings;  ///< This and the next are as in Totals.
  std::vector<std::string> changes;

 private:
  const std::vector<StoredTotals>& assignments() const { return results_.assignments(); }

  std::size_t indexOf(const std::string& name) const {
    return std::ranges::find(assignments(), name, &StoredTotals::name) - assignments().begin();
  }

  void note(std::vector<std::string>& list, std::size_t index, const std::string& text) {
    notes_.push_back(assignments()[index].title + ": " + text);
    list.push_back(person_.student.key + ", " + notes_.back());
  }

  void apply(const course::Spending& spending, std::size_t index) {
    StoredTotals::Entry& mark = marks_[index];
    if (spending.spent.isCertain() && spending.spent.least > 0)
      notes_.push_back(assignments()[index].title + ": " + counted(spending.spent.least, "free late day"));
    if (spending.total && spending.total != mark.total) {
      note(changes, index,
           fmt::format("{} under this term, but its results have {}", totalsNumber(spending.total),
                       mark.total ? totalsNumber(mark.total) : "no total"));
    }
    mark.total = spending.total;
    mark.awaitsDays = spending.spent.doubt;
  }

  void add(std::optional<double> points, std::optional<double> most) {
    total_ = total_ && points ? std::optional(*total_ + *points) : std::nullopt;
    most_ = most_ && most ? std::optional(*most_ + *most) : std::nullopt;
  }

  double shareOfGroup(const course::Term::Group& group, const std::vector<std::size_t>& places,
                      const std::vector<course::Earned>& earned) {
    const std::vector<std::size_t> dropped = course::bestToDrop(earned, group.dropLowest);
    course::Earned sum;
    std::vector<std::string> titles;
    for (std::size_t i = 0; i < earned.size(); ++i) {
      if (std::ranges::count(dropped, i) > 0)
        titles.push_back(assignments()[places[i]].title);
      else
        sum = {sum.points + earned[i].points, sum.most + earned[i].most};
    }
    notes_.push_back(fmt::format("{}: {} of {}{}", group.name, totalsNumber(sum.points),
                                 totalsNumber(sum.most),
                                 titles.empty() ? "" : ", with " + joined(titles, " and ") + " dropped"));
    return sum.points / sum.most;
  }

  const TermResults& results_;
  const people::Attendee& person_;
  std::vector<StoredTotals::Entry> marks_;  ///< One for each assignment.
  std::vector<std::string> groupCells_;
  course::DaysLeft left_;
  std::optional<double> total_ = 0.0;
  std::optional<double> most_ = 0.0;
  std::vector<std::string> notes_;
};

std::vector<std::string> totalsHeadings(const TermResults& results, const course::Term& term) {
  std::vector<std::string> headings{"student", "name", "id"};
  for (const StoredTotals& stored : results.assignments()) headings.push_back(spreadsheetText(stored.title));
  for (const course::Term::Group& group : term.groups)
    headings.push_back(spreadsheetText(fmt::format("{} ({}%)", group.name, decimalText(group.weight))));
  if (term.freeLateDays > 0) headings.emplace_back("free_days_left");
  headings.insert(headings.end(), {"total", "max_total", "percent", "notes"});
  return headings;
}

/// Of the term's assignments whose results were not given.
std::vector<DayClaim> unseenClaims(const TermResults& results, const course::Term& term,
                                   const std::string& encoding, std::vector<std::string>& warnings) {
  std::vector<std::string> seen;
  for (const StoredTotals& stored : results.assignments()) seen.push_back(stored.name);
  std::vector<DayClaim> claims;
  for (const std::string& name : term.names()) {
    if (isOneOf(name, seen)) continue;
    warnings.push_back(fmt::format("everybody, {}: no results were given, so it does not count yet", name));
    if (term.freeLateDays == 0) continue;
    if (const auto claim =
            term.claimOfUnseen(name, term.assignmentNamed(name, encoding), seen, course::now()))
      claims.push_back(*claim);
  }
  return claims;
}

}  // namespace

Totals totalsOf(const std::vector<fs::path>& results, const std::optional<course::Term>& term,
                const std::string& encoding) {
  const TermResults all(readAssignments(results, term));
  const course::Term rules = term.value_or(course::Term());
  Totals totals;
  const std::vector<DayClaim> unseen = unseenClaims(all, rules, encoding, totals.warnings);
  Sheet sheet{.rows = {{totalsHeadings(all, rules)}}, .style = {.encoding = {.bom = true}}};
  for (const people::Attendee& person : all.attendees()) {
    TotalsRow row(all, person);
    if (term) row.spendFreeDays(rules.freeLateDays, unseen);
    row.noteWhatIsOpen();
    if (rules.groups.empty()) row.addAll();
    for (const course::Term::Group& group : rules.groups) row.addGroup(group);
    sheet.rows.push_back({row.cells(rules.freeLateDays > 0)});
    std::ranges::move(row.warnings, std::back_inserter(totals.warnings));
    std::ranges::move(row.changes, std::back_inserter(totals.changes));
  }
  totals.csv = formatSheet(sheet);
  return totals;
}

}  // namespace judge::report
