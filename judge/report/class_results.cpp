#include "report/class_results.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

template <class Entry>
std::size_t positionOf(const std::vector<Entry>& sorted, std::string Entry::*field, const std::string& name) {
  const auto found = std::ranges::lower_bound(sorted, name, {}, field);
  if (found == sorted.end() || (*found).*field != name) {
    throw JudgeError("there is a verdict for '{}', which is not part of the class", name);
  }
  return found - sorted.begin();
}

/// With one command that adds all the new tests. Empty if the problem has no gap.
std::string gapsOf(const ClassResults& results, std::size_t problem) {
  std::vector<std::string> students;
  std::vector<std::string> commands;
  for (std::size_t student = 0; student < results.studentCount(); ++student) {
    const std::string& command = results.row(student)[problem].testGap;
    if (command.empty()) continue;
    students.push_back(results.outline().students[student].key);
    if (std::ranges::count(commands, command) == 0) commands.push_back(command);
  }
  if (students.empty()) return "";
  return fmt::format("{}: {} would catch {}: {}", results.outline().problems[problem].name,
                     counted(commands.size(), "new test"), joined(students, ", "), joined(commands, " && "));
}

}  // namespace

ClassResults::ClassResults(ClassOutline outline) : outline_(std::move(outline)) {
  std::ranges::sort(outline_.problems, {}, &ClassOutline::ProblemEntry::name);
  std::ranges::sort(outline_.students, {}, &Student::key);
  std::ranges::sort(outline_.unmatched, {},
                    [](const auto& entry) { return std::tie(entry.student, entry.path, entry.reason); });
  cells_.resize(studentCount() * problemCount());
  for (std::size_t i = 0; i < cells_.size(); ++i)
    cells_[i].maxScore = outline_.problems[i % problemCount()].maxScore;
}

std::size_t ClassResults::indexOf(const std::string& student, const std::string& problem) const {
  return indexOf(positionOf(outline_.students, &Student::key, student),
                 positionOf(outline_.problems, &ClassOutline::ProblemEntry::name, problem));
}

std::string ClassResults::titleAt(std::size_t index, const std::string& language) const {
  return titleOf(outline_.problems[index % problemCount()], language);
}

std::size_t ClassResults::record(const Verdict& verdict) {
  const std::size_t index = indexOf(verdict.student, verdict.problem);
  cells_[index] = {verdict.verdict, verdict.score, verdict.maxScore, causeOf(verdict)};
  for (const Annotation& deduction : verdict.all(Annotation::Deduction))
    cells_[index].deductions.push_back(annotationLine(deduction));
  if (verdict.testGap) cells_[index].testGap = verdict.testGap->command;
  return index;
}

std::span<const ResultCell> ClassResults::row(std::size_t student) const {
  return std::span(cells_).subspan(indexOf(student, 0), problemCount());
}

bool ClassResults::hasWork(std::size_t student) const {
  return std::ranges::any_of(row(student), [](const auto& cell) { return cell.verdict != Result::Missing; });
}

void ClassResults::setMarks(std::string title, std::vector<Mark> marks, std::vector<Warning> warnings) {
  title_ = std::move(title);
  marks_ = std::move(marks);
  markWarnings_ = std::move(warnings);
}

const MarkItem& ClassResults::itemAt(std::size_t index) const {
  return *std::ranges::find(marks_.at(index / problemCount()).items, problemAt(index), &MarkItem::item);
}

std::span<const UnmatchedFile> ClassResults::unmatchedOf(const std::string& student) const {
  const auto owner = &UnmatchedFile::student;
  return {std::ranges::lower_bound(outline_.unmatched, student, {}, owner),
          std::ranges::upper_bound(outline_.unmatched, student, {}, owner)};
}

std::vector<ClassResults::Warning> ClassResults::warnings() const {
  Warning errors{"Judge errors (JE), which have no score"};
  Warning unmatched{"Unmatched files, which were not graded"};
  Warning noted{"Work that needs a look"};
  Warning gaps{"Gaps in the tests: accepted programs that fail on a new input"};
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (cells_[i].verdict == Result::JE) errors.items.push_back(labelAt(i) + ": " + cells_[i].cause);
  }
  for (std::size_t problem = 0; problem < problemCount(); ++problem) {
    if (const std::string text = gapsOf(*this, problem); !text.empty()) gaps.items.push_back(text);
  }
  for (const auto& entry : outline_.unmatched)
    (entry.reason.starts_with("is graded") ? noted : unmatched).items.push_back(unmatchedText(entry));
  std::vector<Warning> all{errors, unmatched, noted, gaps};
  all.insert(all.end(), markWarnings_.begin(), markWarnings_.end());
  std::erase_if(all, [](const Warning& warning) { return warning.items.empty(); });
  return all;
}

std::string ClassResults::overview() const {
  const auto count = [&](Result verdict) {
    return std::ranges::count(cells_, verdict, &ResultCell::verdict);
  };
  const auto partial = std::ranges::count_if(
      cells_, [](const ResultCell& cell) { return isPartial(cell.verdict, cell.score, cell.maxScore); });
  return fmt::format("{}, {}: {} of {} accepted{}", counted(studentCount(), "student"),
                     counted(problemCount(), "problem"), count(Result::AC),
                     counted(cells_.size() - count(Result::Missing), "submission"),
                     partial > 0 ? fmt::format(", {} of them with partial credit", partial) : "");
}

std::optional<double> ifBounded(double most) {
  return std::isinf(most) ? std::nullopt : std::optional(most);
}

}  // namespace judge::report
