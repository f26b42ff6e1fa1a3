#include "people/list.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace judge::people {
namespace {

constexpr std::size_t kRowsThatMayHoldHeadings = 50;

/// Squashed, in the order in which the columns are preferred.
constexpr std::string_view kIdHeadings =
    "id identifier studentid studentnumber studentno idnumber userid sisuserid matrikelnummer 学号 學號 "
    "学号工号 "
    "username login user sisloginid loginid netid github githubusername 账号 帳號 用户名 "
    "email emailaddress emailadresse 邮箱 电子邮件 integrationid canvasuserid";
constexpr std::string_view kNameHeadings =
    "fullname studentname student 姓名 学生姓名 學生姓名 学生 vollständigername name 名字 nom nombre 全名";
constexpr std::string_view kFirstNameHeadings = "firstname givenname forename first vorname prénom 名";
constexpr std::string_view kLastNameHeadings = "lastname surname familyname last nachname apellidos 姓 姓氏";
constexpr std::string_view kTeamHeadings = "group groups groupname team gruppe 小组";
constexpr std::string_view kTimeHeadings = "lastmodifiedsubmission zuletztgeändertabgabe";

/// Canvas's rows of settings, the headings again, and what stands under a table.
bool isNobody(const SheetRow& row, const SheetRow& headings, const Columns& columns) {
  static const WordSet labels = wordSet("pointspossible total totals average 合计 总计 合計");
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

std::optional<std::size_t> columnHeaded(const SheetRow& row, std::string_view headings) {
  const std::vector<std::size_t> columns = columnsHeaded(row, headings);
  return columns.empty() ? std::nullopt : std::optional(columns.front());
}

Sheet readTable(const fs::path& file, const std::string& encoding,
                const std::function<std::size_t(const SheetRow&)>& countHeadings) {
  Sheet sheet = readSheet(file, encoding);
  std::size_t start = sheet.rows.size();
  for (std::size_t row = 0, most = 0; row < std::min(sheet.rows.size(), kRowsThatMayHoldHeadings); ++row) {
    const std::size_t count = countHeadings(sheet.rows[row]);
    if (count > most) start = row;
    most = std::max(most, count);
  }
  sheet.rows.erase(sheet.rows.begin(), sheet.rows.begin() + start);
  return sheet;
}

std::string plainId(std::string cell) {
  static const Pattern dressed(R"re(\A(?:="(.*)"|'(.*)|([0-9]+)[.,]0{1,2})\z)re");
  static const Pattern grouped(R"(\A[0-9]{1,3}(?:[,. '\u202f][0-9]{3})+\z)");
  if (grouped.find(cell)) std::erase_if(cell, [](char c) { return c < '0' || c > '9'; });
  const auto match = dressed.find(cell);
  return match ? match->groups[1] + match->groups[2] + match->groups[3] : cell;
}

std::string participantIn(const std::string& cell, bool isSitesColumn) {
  static const Pattern spaced(R"(\A(?:[^0-9@]+[ /][^0-9@]*|[\P{ASCII}&&\D]+)([0-9]+)\z)");
  static const Pattern any(R"(\A[^0-9@]+([0-9]+)\z)");
  const auto match = (isSitesColumn ? any : spaced).find(cell);
  return match ? match->groups[1] : "";
}

void refuseRoundedId(const std::string& id, const std::string& where) {
  static const Pattern rounded(R"(\A[0-9](?:[.,][0-9]+)?[eE]\+[0-9]+\z)");
  if (!rounded.find(id)) return;
  throw OperatorError(
      "{}: the spreadsheet has rounded an id to {}; format the column as text and save it again", where, id);
}

Columns::Columns(const SheetRow& headings, bool isFromSite) : ids(columnsHeaded(headings, kIdHeadings)) {
  const auto first = columnHeaded(headings, kFirstNameHeadings);
  const auto last = columnHeaded(headings, kLastNameHeadings);
  // Beside a column for one part of the name, "Name" is the other part.
  for (const auto& part :
       {first, first && last ? std::nullopt : columnHeaded(headings, kNameHeadings), last}) {
    if (part) names.push_back(*part);
  }
  const bool knowsFirst = std::ranges::count(ids, 0U) + std::ranges::count(names, 0U) > 0;
  if (isFromSite && !knowsFirst && !columnHeaded(headings, "identifier")) ids.push_back(0);
}

List listIn(const Sheet& table, bool isFromSite) {
  const SheetRow& headings = table.rows.front();
  const Columns columns(headings, isFromSite);
  const auto team = columnHeaded(headings, kTeamHeadings);
  const auto was = columnHeaded(headings, "was");
  const auto time = columnHeaded(headings, kTimeHeadings);
  const std::size_t participants = columnHeaded(headings, "identifier").value_or(0);
  const bool mayBeCanvas = isFromSite || columnHeaded(headings, "section sisuserid");
  List list{.isFromSite = isFromSite};
  if (const auto own = columnHeaded(headings, mayBeCanvas ? "canvasuserid id" : "canvasuserid"))
    list.canvasIds = std::ranges::find(columns.ids, *own) - columns.ids.begin();
  for (std::size_t index = 1; index < table.rows.size(); ++index) {
    const SheetRow& row = table.rows[index];
    if (isNobody(row, headings, columns)) continue;
    Listed person{.team = team ? row.at(*team) : "",
                  .was = was ? plainId(row.at(*was)) : "",
                  .row = index,
                  .line = row.line};
    if (time && row.at(*time) != "-") person.handedIn = row.at(*time);
    for (const std::size_t column : columns.names) person.name += " " + row.at(column);
    person.name = joined(splitWords(person.name), " ");
    for (const std::size_t column : columns.ids) {
      const std::string& id = person.ids.emplace_back(plainId(row.at(column)));
      if (person.participant.empty())
        person.participant = participantIn(id, isFromSite && column == participants);
    }
    list.people.push_back(std::move(person));
  }
  return list;
}

}  // namespace judge::people
