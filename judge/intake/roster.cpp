#include "intake/roster.hpp"

#include <algorithm>

#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace judge::intake {
namespace {

constexpr std::size_t kRowsThatMayHoldHeadings = 20;

/// Squashed, in the order in which the columns are preferred.
constexpr std::string_view kIdHeadings =
    "id identifier studentid studentnumber studentno idnumber userid sisuserid matrikelnummer 学号 學號 "
    "学号工号 "
    "username login user sisloginid loginid netid github githubusername 账号 帳號 用户名 "
    "email emailaddress emailadresse 邮箱 电子邮件";
constexpr std::string_view kNameHeadings =
    "fullname studentname student 姓名 学生姓名 學生姓名 学生 vollständigername name 名字 nom nombre";
constexpr std::string_view kFirstNameHeadings = "firstname givenname forename first vorname prénom 名";
constexpr std::string_view kLastNameHeadings = "lastname surname familyname last nachname apellidos 姓 姓氏";

std::vector<std::size_t> columnsHeaded(const SheetRow& row, std::string_view headings) {
  std::vector<std::string> cells;
  for (std::size_t column = 0; column < row.cells.size(); ++column) cells.push_back(squashed(row.at(column)));
  std::vector<std::size_t> columns;
  for (const std::string& heading : splitWords(headings)) {
    const auto found = std::ranges::find(cells, heading);
    if (found != cells.end()) columns.push_back(found - cells.begin());
  }
  return columns;
}

struct RosterColumns {
  std::vector<std::size_t> ids;
  std::vector<std::size_t> names;  ///< The parts of one name.

  std::size_t count() const { return ids.size() + names.size(); }
};

RosterColumns columnsOfRoster(const SheetRow& row) {
  const std::vector<std::size_t> whole = columnsHeaded(row, kNameHeadings);
  const std::vector<std::size_t> first = columnsHeaded(row, kFirstNameHeadings);
  const std::vector<std::size_t> last = columnsHeaded(row, kLastNameHeadings);
  RosterColumns columns{.ids = columnsHeaded(row, kIdHeadings)};
  // Beside a column for one part of the name, "Name" is the other part.
  for (const auto* part : {&first, first.empty() || last.empty() ? &whole : nullptr, &last}) {
    if (part != nullptr && !part->empty()) columns.names.push_back(part->front());
  }
  return columns;
}

/// Undoes what people do to keep a spreadsheet from treating an id as a number, and what it does anyway.
std::string idIn(const SheetRow& row, std::size_t column, const fs::path& file) {
  static const Pattern dressed(R"re(\A(?:="(.*)"|'(.*)|([0-9]+)[.,]0{1,2})\z)re");
  static const Pattern rounded(R"(\A[0-9](?:[.,][0-9]+)?[eE]\+[0-9]+\z)");
  static const Pattern grouped(R"(\A[0-9]{1,3}(?:[,. '\u202f][0-9]{3})+\z)");
  std::string cell = row.at(column);
  if (rounded.find(cell)) {
    throw OperatorError(
        "{}:{}: the spreadsheet has rounded an id to {}; format the column as text and save it again",
        file.string(), row.line, cell);
  }
  if (grouped.find(cell)) std::erase_if(cell, [](char c) { return c < '0' || c > '9'; });
  const auto match = dressed.find(cell);
  return match ? match->groups[1] + match->groups[2] + match->groups[3] : cell;
}

/// Canvas's rows of settings and its test student, the headings again, and what stands under a table.
bool isNoStudent(const SheetRow& row, const SheetRow& headings, const RosterColumns& columns) {
  static const WordSet labels =
      wordSet("pointspossible studenttest teststudent total totals average 合计 总计 合計");
  const auto isLabel = [&](std::size_t column) { return labels.contains(squashed(row.at(column))); };
  const auto isFilled = [&](std::size_t column) { return !squashed(row.at(column)).empty(); };
  const auto isId = [&](std::size_t column) {
    return isFilled(column) && splitWords(row.at(column)).size() <= 2;
  };
  const bool isNamed = std::ranges::any_of(columns.names, isFilled) || std::ranges::any_of(columns.ids, isId);
  return !isNamed || std::ranges::any_of(columns.names, isLabel) ||
         std::ranges::any_of(columns.ids, isLabel) || row.cells == headings.cells;
}

}  // namespace

Roster readRoster(const fs::path& file, const std::string& encoding) {
  const std::vector<SheetRow> rows = readSheet(file, encoding).rows;
  const auto lastChance = rows.begin() + std::min(rows.size(), kRowsThatMayHoldHeadings);
  const auto headings = std::ranges::max_element(
      rows.begin(), lastChance, {}, [](const SheetRow& row) { return columnsOfRoster(row).count(); });
  const RosterColumns columns = headings == lastChance ? RosterColumns() : columnsOfRoster(*headings);
  if (columns.count() == 0) {
    throw OperatorError("{}: no column has a heading such as 'name', 'id', 'username' or 'email'",
                        file.string());
  }
  Roster roster{.file = printableLine(file.filename().string())};
  std::map<std::string, RosterRow> seen;
  for (auto row = headings + 1; row != rows.end(); ++row) {
    RosterRow student{.line = row->line};
    for (const std::size_t column : columns.names) student.name += " " + row->at(column);
    student.name = joined(splitWords(student.name), " ");
    for (const std::size_t column : columns.ids) student.ids.push_back(idIn(*row, column, file));
    const std::string ids = joined(student.ids, "");
    if (isNoStudent(*row, *headings, columns)) continue;
    // A student in two sections comes twice. Two rows with one name and no id are two students.
    const auto [earlier, isNew] = seen.try_emplace(joined(student.ids, "\n"), student);
    if (isNew || ids.empty()) {
      roster.rows.push_back(student);
    } else if (squashed(earlier->second.name) != squashed(student.name)) {
      throw OperatorError("{}:{}: line {} has the same id under another name", file.string(), row->line,
                          earlier->second.line);
    }
  }
  if (roster.rows.empty()) throw OperatorError("{}: no student stands under the headings", file.string());
  return roster;
}

}  // namespace judge::intake
