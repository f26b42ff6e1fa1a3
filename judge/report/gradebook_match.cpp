#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/gradebook_index.hpp"

namespace judge::report {
namespace {

std::string nameKeyOf(const Student& student) {
  return nameKey(student.name.empty() ? student.key : student.name);
}

/// Moodle numbers teams and participants alike, so the 12 of "Participant 12" needs a name that agrees.
bool isSomebodyElses(const GradebookLayout& layout, std::size_t row, std::size_t idColumn,
                     const Student& student) {
  const std::string cell = layout.sheet.rows[row].at(idColumn);
  if (idColumn != layout.participantColumn || idKey(cell) == idKey(student.id) || layout.nameAt(row).empty())
    return false;
  const std::string label = foldedText(cell + " " + layout.nameAt(row));
  std::vector<std::string> words = splitWords(nameKey(student.name));
  std::erase_if(words, [](const std::string& word) { return word.size() < 3; });
  return !words.empty() && std::ranges::none_of(words, [&](const std::string& word) {
    return label.find(word) != std::string::npos;
  });
}

class StudentMatcher {
 public:
  StudentMatcher(const GradebookLayout& layout, const ClassOutline& outline)
      : layout_(layout), students_(outline.students), placed_(students_.size()) {}

  /// None unless the work was handed in by teams.
  std::optional<GradebookMatch> matchTeams() {
    RowIndex teams = rowsByTeam(layout_);
    std::vector<std::string> doubts;
    for (std::size_t i = 0; i < students_.size(); ++i) {
      for (const std::size_t row : teams[nameKeyOf(students_[i])]) claim(i, {row});
      if (!placed_[i]) doubts.push_back(students_[i].key + ": no row has this group");
    }
    return owners_.empty() ? std::nullopt : std::optional(GradebookMatch{owners_, doubts});
  }

  /// One column serves the whole class, so that one student's number is never taken for another's of a
  /// different kind. Returns it, if any has a match.
  std::optional<std::size_t> matchByBestColumn(std::string Student::*field) {
    std::optional<std::size_t> best;
    std::map<std::size_t, std::vector<std::size_t>> mostFound;
    for (const std::size_t column : layout_.idColumns) {
      RowIndex index = rowsById(layout_, column);
      std::map<std::size_t, std::vector<std::size_t>> found;
      for (std::size_t i = 0; i < students_.size(); ++i) {
        const std::vector<std::size_t>& rows = index[idKey(students_[i].*field)];
        if (placed_[i] || rows.empty()) continue;
        if (field == &Student::key || !isSomebodyElses(layout_, rows.front(), column, students_[i]))
          found[i] = rows;
      }
      if (found.size() <= mostFound.size()) continue;
      mostFound = std::move(found);
      best = column;
    }
    for (const auto& [student, rows] : mostFound) claim(student, rows);
    return best;
  }

  /// A row with another id in `idColumn` is a namesake's.
  GradebookMatch matchRestByName(std::optional<std::size_t> idColumn) {
    RowIndex index = rowsByName(layout_);
    std::map<std::string, int> namesakes;
    for (const Student& student : students_) ++namesakes[nameKeyOf(student)];

    std::vector<std::string> doubts;
    for (std::size_t i = 0; i < students_.size(); ++i) {
      if (placed_[i]) continue;
      const Student& student = students_[i];
      const std::vector<std::size_t>& rows = index[nameKeyOf(student)];
      if (rows.empty()) {
        doubts.push_back(student.key + ": no row fits this id and name");
      } else if (rows.size() > 1 || namesakes[nameKeyOf(student)] > 1 || owners_.contains(rows.front())) {
        doubts.push_back(student.key + ": somebody else has the same name");
      } else if (idColumn && !student.id.empty() && !layout_.sheet.rows[rows.front()].at(*idColumn).empty()) {
        doubts.push_back(
            fmt::format("{}: line {} has this name with another id", student.key, lineOf(rows.front())));
      } else {
        claim(i, rows);
      }
    }
    return {owners_, doubts};
  }

 private:
  int lineOf(std::size_t row) const { return layout_.sheet.rows[row].line; }

  void claim(std::size_t student, const std::vector<std::size_t>& rows) {
    const std::string& key = students_[student].key;
    if (rows.size() > 1) {
      throw OperatorError("{}:{}: this row and line {} both fit the student '{}'; remove one", layout_.file,
                          lineOf(rows[1]), lineOf(rows[0]), key);
    }
    if (const auto [owner, isFree] = owners_.emplace(rows.front(), student); !isFree) {
      throw OperatorError("{}:{}: the students '{}' and '{}' both fit this row", layout_.file,
                          lineOf(rows.front()), students_[owner->second].key, key);
    }
    placed_[student] = true;
  }

  const GradebookLayout& layout_;
  const std::vector<Student>& students_;
  std::vector<bool> placed_;
  std::map<std::size_t, std::size_t> owners_;
};

}  // namespace

GradebookMatch matchStudents(const GradebookLayout& layout, const ClassOutline& outline) {
  StudentMatcher matcher(layout, outline);
  if (std::optional<GradebookMatch> teams = matcher.matchTeams()) return *teams;
  const std::optional<std::size_t> idColumn = matcher.matchByBestColumn(&Student::id);
  matcher.matchByBestColumn(&Student::key);
  return matcher.matchRestByName(idColumn);
}

}  // namespace judge::report
