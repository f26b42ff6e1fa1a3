#include "report/gradebook.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "report/marks.hpp"
#include "report/results_folder.hpp"
#include "report/sheet_comments.hpp"
#include "report/wording.hpp"

namespace judge::report {
namespace {

using people::kGradeHeadings;
using people::kMaximumHeadings;

constexpr std::string_view kCommentHeadings = "feedbackcomments feedbackalskommentar";
constexpr std::string_view kScaleHeadings = "scale skala";

/// "lab 1" for Canvas's heading "Lab 1 (7731)"; none for a heading of another form.
std::optional<std::string> canvasTitle(const std::string& heading) {
  static const Pattern form(R"(\A(.*)\([0-9]+\)\z)");
  const auto match = form.find(foldedText(heading));
  return match ? std::optional(match->groups[1]) : std::nullopt;
}

/// The columns with this heading, or with this title in Canvas. Letter case, spaces and underscores do not
/// matter.
std::vector<std::size_t> columnsTitled(const SheetRow& row, const std::string& title) {
  const auto keyOf = [](const std::string& text) {
    return joined(splitWords(replaced(foldedText(text), "_", " ")), "");
  };
  std::vector<std::size_t> columns;
  const std::string wanted = keyOf(title);
  for (std::size_t i = 0; i < row.cells.size() && !wanted.empty(); ++i) {
    if (keyOf(row.at(i)) == wanted || keyOf(canvasTitle(row.at(i)).value_or("")) == wanted)
      columns.push_back(i);
  }
  return columns;
}

Sheet readGradebook(const fs::path& file, const std::string& column, const std::string& encoding) {
  Sheet sheet = people::readTable(file, encoding, [&](const SheetRow& row) -> std::size_t {
    if (std::ranges::count_if(row.cells, [](const auto& cell) { return !trimmed(cell).empty(); }) < 2)
      return 0;
    return people::Columns(row).count() + people::columnsHeaded(row, kGradeHeadings).size() +
           columnsTitled(row, column).size();
  });
  if (sheet.rows.empty()) {
    throw OperatorError(
        "{}: no row has headings such as Student, ID or Identifier; give the sheet that the course site "
        "exports, and --gradebook-column if it is in another language",
        file.string());
  }
  return sheet;
}

/// As both sites read it.
SheetStyle styleForUpload(const SheetStyle& saved) {
  return {.separator = saved.separator == ';' ? ';' : ',',
          .encoding = {.bom = saved.encoding.bom || saved.encoding.name != "UTF-8"},
          .lineEnd = saved.lineEnd == "\n" ? "\n" : "\r\n"};
}

/// Why Canvas's own word in a cell must stay, or nothing.
std::string_view reasonToKeep(const std::string& cell) {
  const std::string word = lowerAscii(cell);
  return word == "ex" ? "excused" : word == "n/a" ? "N/A, not assigned to this student" : "";
}

std::string& cellOf(SheetRow& row, std::size_t column, const SheetRow& headings) {
  row.cells.resize(std::max(row.cells.size(), headings.cells.size()));
  return row.cells[column];
}

/// To Moodle's reader, a backslash hides the quote after it, and the cell runs on into the next row.
void defuseBackslashes(Sheet& sheet) {
  static const Pattern beforeQuote(R"(\\(?="|\z))");
  for (SheetRow& row : sheet.rows) {
    for (std::string& cell : row.cells) {
      if (contains(cell, "\\")) cell = beforeQuote.replaceAll(cell, [](const auto&) { return "&#92;"; });
    }
  }
}

std::string withoutRows(const Sheet& sheet, const std::set<std::size_t>& rows) {
  Sheet rest{.style = sheet.style};
  for (std::size_t row = 0; row < sheet.rows.size(); ++row) {
    if (!rows.contains(row)) rest.rows.push_back(sheet.rows[row]);
  }
  return formatSheet(rest);
}

std::string withoutColumn(Sheet sheet, std::size_t column) {
  for (SheetRow& row : sheet.rows) {
    if (column < row.cells.size()) row.cells.erase(row.cells.begin() + static_cast<std::ptrdiff_t>(column));
  }
  return formatSheet(sheet);
}

/// An item as a mark of its own, with its part of the late penalty.
Mark partOfMark(const Mark& mark, const MarkItem& item) {
  return {.items = {item},
          .awaitsTime = mark.awaitsTime,
          .awaitsDays = mark.awaitsDays,
          .isExcused = mark.isExcused,
          .total = course::pointsAfterPenalty(mark, item),
          .maxTotal = item.maxPoints};
}

}  // namespace

Gradebook::Gradebook(const fs::path& file, const std::string& column, const std::string& encoding,
                     const ClassOutline& outline, const course::Assignment& assignment)
    : file_(file.string()),
      sheet_(readGradebook(file, column, encoding)),
      worksheet_(people::worksheetIn(sheet_)),
      assignment_(assignment),
      matches_(people::match(outline.students, list())),
      maximumColumn_(people::columnHeaded(headings(), kMaximumHeadings)) {
  if (!maximumColumn_ && people::columnHeaded(headings(), kScaleHeadings)) {
    throw OperatorError(
        "{}:{}: this assignment is graded on a scale of words; set it to points, and export it again", file_,
        headings().line);
  }
  const auto isMaximumLabel = [](const std::string& cell) {
    return lowerAscii(trimmed(cell)) == "points possible";
  };
  for (std::size_t row = 1; row < sheet_.rows.size(); ++row) {
    if (std::ranges::any_of(sheet_.rows[row].cells, isMaximumLabel)) maximumRow_ = row;
  }
  const bool goesByTitle = column.empty() && columnsTitled(headings(), assignment.title).size() == 1;
  targets_ = findTargets(goesByTitle ? assignment.title : column, assignment);
  const people::Columns named(headings(), true);
  for (const Target& target : targets_) {
    if (std::ranges::count(named.ids, target.column) + std::ranges::count(named.names, target.column) == 0)
      continue;
    throw OperatorError("{}:{}: the column '{}' names the students; give --gradebook-column another", file_,
                        headings().line, printableLine(headings().at(target.column)));
  }
  placeStudents(outline.students);
  for (const auto& [row, student] : studentOfRow_) {
    for (const Target& target : targets_) maximumAt(row, target.column);
  }
}

ClassOutline Gradebook::informed(ClassOutline outline) const {
  course::followWorksheet(outline, worksheet_, matches_, assignment_);
  for (std::size_t i = 0; i < outline.students.size(); ++i) {
    Student& student = outline.students[i];
    const people::Match& found = matches_.students[i];
    if (found.places.empty()) {
      // Its number fits no row, so it may be another assignment's, and feedback must not go by it.
      const auto isParticipant = [](const people::Listed& person) { return !person.participant.empty(); };
      if (student.idKind == Student::IdKind::Moodle && std::ranges::any_of(list().people, isParticipant))
        student.idKind = Student::IdKind::Own;
      continue;
    }
    const people::Listed& person = list().people[*found.places.begin()];
    people::learn(student, found, list());
    if (!person.handedIn.empty() && !outline.times.contains(student.key))
      outline.times.emplace(student.key, SubmissionTime{printableLine(person.handedIn)});
    if (found.isTeam || person.participant.empty()) continue;
    if (student.idKind != Student::IdKind::Moodle) course::noteTeamOf(outline, student, person);
    student.otherIds.push_back(std::exchange(student.id, person.participant));
    student.idKind = Student::IdKind::Moodle;
  }
  return outline;
}

void Gradebook::askForColumn(const std::string& cause, const std::vector<std::size_t>& choices) const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < headings().cells.size(); ++i) {
    if (choices.empty() || std::ranges::count(choices, i) > 0) names.push_back("'" + headings().at(i) + "'");
  }
  throw OperatorError("{}:{}: {}; give --gradebook-column one of {}", file_, headings().line, cause,
                      printableLine(shortened(joined(names, ", "), 1000)));
}

std::vector<Gradebook::Target> Gradebook::findTargets(const std::string& column,
                                                      const course::Assignment& assignment) const {
  if (!column.empty()) {
    const std::vector<std::size_t> named = columnsTitled(headings(), column);
    if (named.size() != 1)
      askForColumn(fmt::format("{} columns are called '{}'", named.size(), column), named);
    return {{named.front()}};
  }
  std::vector<Target> targets;
  for (std::size_t part = 0; part < assignment.items.size(); ++part) {
    const std::vector<std::size_t> named = columnsTitled(headings(), assignment.items[part].name);
    if (named.size() == 1) targets.push_back({named.front(), part});
  }
  if (targets.size() == assignment.items.size()) return targets;
  if (!targets.empty()) askForColumn("only some of the problems have a column of their own");

  std::vector<std::size_t> choices = people::columnsHeaded(headings(), kGradeHeadings);
  for (std::size_t i = 0; i < headings().cells.size(); ++i) {
    if (canvasTitle(headings().at(i))) choices.push_back(i);
  }
  if (choices.size() != 1) askForColumn("cannot tell which column takes the marks", choices);
  return {{choices.front()}};
}

void Gradebook::placeStudents(const std::vector<Student>& students) {
  using Doubt = people::Match::Doubt;
  for (std::size_t student = 0; student < students.size(); ++student) {
    const people::Match& found = matches_.students[student];
    const std::string& key = students[student].key;
    for (const std::size_t place : found.places) {
      placeOfRow_[list().people[place].row] = place;
      const auto [owner, isFree] = studentOfRow_.emplace(list().people[place].row, student);
      if (isFree) continue;
      throw OperatorError("{}:{}: the students '{}' and '{}' both fit this row", file_,
                          list().people[place].line, students[owner->second].key, key);
    }
    if (!found.places.empty()) continue;
    std::vector<std::string> lines;
    for (const std::size_t place : found.possible) lines.push_back(std::to_string(list().people[place].line));
    if (found.doubt == Doubt::ListedTwice)
      throw OperatorError("{}:{}: this row and line {} both fit the student '{}'; remove one", file_,
                          lines[1], lines[0], key);
    doubts_.push_back(
        found.doubt == Doubt::Namesake ? key + ": somebody else has the same name"
        : found.doubt == Doubt::OtherId
            ? fmt::format("{}: line {} has this name with another id", key, joined(lines, " or "))
            : key + ": no row fits this id and name");
  }
  if (studentOfRow_.empty()) {
    throw OperatorError("{}: no student of the class has a row there ({})", file_,
                        doubts_.empty() ? "the class is empty" : doubts_.front());
  }
}

std::pair<std::string, int> Gradebook::maximumCell(std::size_t row, std::size_t column) const {
  if (!maximumRow_ && !maximumColumn_) return {};
  const SheetRow& source = sheet_.rows[maximumRow_.value_or(row)];
  return {foldedText(source.at(maximumRow_ ? column : *maximumColumn_)), source.line};
}

std::optional<double> Gradebook::maximumAt(std::size_t row, std::size_t column) const {
  const auto [text, line] = maximumCell(row, column);
  // An assignment in Canvas may have no points, but Moodle gives the maximum in every row.
  if (text.empty() && !maximumColumn_) return std::nullopt;
  const std::optional<double> maximum = sheetNumber(text);
  if (!maximum || *maximum < 0) {
    throw OperatorError("{}:{}: cannot read '{}' as the maximum of '{}'; write it like 100 or 12.5", file_,
                        line, printableLine(text), printableLine(headings().at(column)));
  }
  return *maximum > 0 ? maximum : std::nullopt;
}

std::string Gradebook::markText(double mark, std::size_t row, std::size_t column) const {
  // Moodle reads only the decimal mark of the teacher's language, which the maximum shows.
  const std::string maximum = maximumCell(row, column).first;
  const std::size_t at = maximum.find_last_of(".,");
  const bool comma = at == std::string::npos ? sheet_.style.separator == ';' : maximum[at] == ',';
  return replaced(decimalText(mark), ".", comma ? "," : ".");
}

std::string Gradebook::reasonToPassOver(std::size_t row, const ClassResults& results) const {
  using Status = people::WorksheetRow::Status;
  const std::size_t place = placeOfRow_.at(row);
  const people::WorksheetRow& said = worksheet_.rows[place];
  if (said.isLocked) return "the grade is locked or overridden in Moodle";
  const std::size_t student = studentOfRow_.at(row);
  const Mark& mark = results.marks()[student];
  if (results.hasWork(student) || mark.total != 0.0 || list().people[place].handedIn.empty()) return "";
  if (said.status == Status::Reopened) return "it was reopened, and the download lacks the earlier attempt";
  const bool hasFiles =
      std::ranges::any_of(results.unmatchedOf(mark.student),
                          [&](const UnmatchedFile& file) { return file.path != mark.student; });
  return said.status == Status::Submitted && !hasFiles ? "Moodle has work that is not in the download" : "";
}

std::string Gradebook::fillColumn(const Target& target, const ClassResults& results, Sheet& sheet,
                                  Filled& filled) const {
  const std::string heading = headings().at(target.column);
  std::optional<double> possible;
  std::size_t count = 0;
  std::size_t changed = 0;
  std::string scaling;
  std::string_view unscaled;
  for (const auto& [row, student] : studentOfRow_) {
    const Mark& whole = results.marks()[student];
    const Mark earned = target.part ? partOfMark(whole, whole.items[*target.part]) : whole;
    std::optional<double> mark = earned.total;
    possible = ifBounded(earned.maxTotal);
    const std::string old = sheet.rows[row].at(target.column);
    std::string kept(reasonToKeep(old));
    if (kept.empty()) kept = reasonToPassOver(row, results);
    if (!mark || !kept.empty()) {
      filled.leftOver.push_back(
          fmt::format("{}, {}: {}", whole.student, heading, kept.empty() ? reasonForNoTotal(earned) : kept));
      continue;
    }
    const std::optional<double> maximum = maximumAt(row, target.column);
    if (!maximum) {
      unscaled = maximumRow_ || maximumColumn_
                     ? "the sheet gives no points for it"
                     : "the sheet has no 'Points Possible' row or 'Maximum grade' column";
    } else if (!(possible > 0.0)) {
      unscaled = "the work has no maximum score";
    } else if (maximum != possible) {
      *mark *= *maximum / *possible;
      scaling = fmt::format(", scaled from {} to {} points", decimalText(*possible), decimalText(*maximum));
    }
    std::string& cell = cellOf(sheet.rows[row], target.column, headings());
    cell = markText(*mark, row, target.column);
    ++count;
    if (sheetNumber(old) && sheetNumber(old) != sheetNumber(cell)) ++changed;
  }
  if (!unscaled.empty()) {
    filled.cautions.push_back(fmt::format("the marks in '{}' are {}not scaled: {}", heading,
                                          possible ? "out of " + decimalText(*possible) + " and " : "",
                                          unscaled));
  }
  return fmt::format("{} in '{}'{}{}", counted(count, "mark"), heading, scaling,
                     changed == 0 ? "" : ", changing " + counted(changed, "earlier mark"));
}

Gradebook::Comments Gradebook::fillComments(const ClassResults& results, Sheet& sheet, Filled& filled) const {
  const std::optional<std::size_t> column = people::columnHeaded(headings(), kCommentHeadings);
  if (!column) return {};
  Comments comments{*column};
  std::size_t count = 0;
  std::size_t changed = 0;
  for (const people::Listed& person : list().people) {
    const std::vector<std::string>& cells = sheet_.rows[person.row].cells;
    const std::string old = *column < cells.size() ? cells[*column] : "";
    const auto student = studentOfRow_.find(person.row);
    // The comment on a mark that stays must stay too.
    if (student == studentOfRow_.end() || !reasonToPassOver(person.row, results).empty() ||
        results.marks()[student->second].awaitsTime || !results.marks()[student->second].awaitsDays.empty()) {
      if (!old.empty()) comments.kept.insert(person.row);
      continue;
    }
    const Mark& mark = results.marks()[student->second];
    const std::string text = commentCell(mark);
    if (!isOwnComment(old, mark)) {
      comments.kept.insert(person.row);
      if (!text.empty())
        filled.leftOver.push_back(
            fmt::format("{}, {}: somebody has written there, so only the feedback page has ours",
                        mark.student, headings().at(*column)));
      continue;
    }
    if (!text.empty() || !old.empty()) cellOf(sheet.rows[person.row], *column, headings()) = text;
    count += text.empty() ? 0 : 1;
    if (isSameComment(old, text)) continue;
    comments.haveChanged = true;
    changed += trimmed(old).empty() ? 0 : 1;
  }
  if (count + changed > 0) {
    comments.summary = fmt::format("{} in '{}'{}", counted(count, "comment"), headings().at(*column),
                                   changed == 0 ? "" : ", replacing " + counted(changed, "earlier comment"));
  }
  return comments;
}

void Gradebook::dateRows(Sheet& sheet, Filled& filled) const {
  const std::optional<std::size_t> column = people::columnHeaded(headings(), people::kMarkedHeadings);
  if (!column) return;
  const auto known = course::knownUntil(worksheet_, assignment_.clock, course::dateOfFile(file_));
  std::size_t undated = 0;
  for (const auto& [row, place] : placeOfRow_) {
    const std::optional<course::Moment>& until = known[place];
    if (!until || sheet.rows[row].cells == sheet_.rows[row].cells) continue;
    cellOf(sheet.rows[row], *column, headings()) = course::exactTime(until->seconds);
    if (list().people[place].handedIn.empty() && worksheet_.rows[place].marked.empty()) ++undated;
  }
  // With no hand-in, an empty grade is dated like one that a person gave.
  if (undated > 0) {
    filled.cautions.push_back(fmt::format(
        "Moodle skips the marks of {} with no hand-in if you open their grading pages or upload {} first",
        counted(undated, "student"), ResultsFolder::kFeedbackZip));
  }
  defuseBackslashes(sheet);
}

/// Moodle takes a row's comment with its mark, so only a row or a column that is left out spares one.
void Gradebook::format(const Sheet& sheet, const Comments& comments, Filled& filled) const {
  const auto getsNewMark = [&](std::size_t row) {
    return std::ranges::any_of(targets_, [&](const Target& target) {
      return sheetNumber(sheet.rows[row].at(target.column)) !=
             sheetNumber(sheet_.rows[row].at(target.column));
    });
  };
  if (comments.kept.empty() || (comments.haveChanged && std::ranges::none_of(comments.kept, getsNewMark))) {
    filled.csv = withoutRows(sheet, comments.kept);
    return;
  }
  filled.csv = withoutColumn(sheet, comments.column);
  if (!comments.haveChanged) return;
  filled.commentsCsv = withoutRows(sheet, comments.kept);
  filled.cautions.push_back(
      fmt::format("upload {} first: it has our comments, and {} has none, so that those written in Moodle "
                  "stay as they are",
                  ResultsFolder::kGradebookComments, ResultsFolder::kGradebook));
}

Gradebook::Filled Gradebook::fill(const ClassResults& results) const {
  Sheet sheet{sheet_.rows, styleForUpload(sheet_.style)};
  Filled filled{.leftOver = doubts_};
  std::vector<std::string> places;
  places.reserve(targets_.size());
  for (const Target& target : targets_) places.push_back(fillColumn(target, results, sheet, filled));
  const Comments comments = fillComments(results, sheet, filled);
  if (!comments.summary.empty()) places.push_back(comments.summary);
  for (const people::Listed& person : list().people) {
    if (studentOfRow_.contains(person.row)) continue;
    filled.leftOver.push_back(fmt::format("line {}, {}: no work was found for this row", person.line,
                                          person.name.empty() ? sheet.rows[person.row].at(0) : person.name));
  }
  if (matches_.hidesGroups) {
    filled.cautions.emplace_back(
        "this looks like work in groups, and only one member of each has the mark; give --roster a list with "
        "a 'group' column");
  }
  dateRows(sheet, filled);
  format(sheet, comments, filled);
  filled.summary = printableLine(joined(places, "; "));
  return filled;
}

}  // namespace judge::report
