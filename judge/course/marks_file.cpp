#include "course/marks_file.hpp"

#include <algorithm>

#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "people/list.hpp"

namespace judge::course {
namespace {

std::string shown(const std::string& cell) {
  return printableLine(shortened(cell, 100));
}

std::optional<double> pointsIn(const std::string& cell, const Assignment::Item& item) {
  constexpr double kThousand = 1000;
  if (cell.empty()) return std::nullopt;
  const double maximum = item.points.value_or(0);
  const std::string text = foldedText(cell.starts_with('\'') ? cell.substr(1) : cell);
  // "7.125" cannot be thousands where the maximum is less.
  const std::optional<double> points =
      maximum < kThousand ? parseNumber(replaced(text, ",", ".")) : sheetNumber(text);
  if (!points) throw OperatorError("cannot read '{}' as points; write a number like 8 or 7.5", shown(cell));
  if (*points < 0) throw OperatorError("{} points is below 0", shown(cell));
  if (*points > maximum)
    throw OperatorError("{} points is above the maximum of {} for '{}'", shown(cell), maximum, item.name);
  return points;
}

auto itemNamed(const Assignment& assignment, const std::string& cell) {
  const std::string wanted = foldedText(cell.starts_with('\'') ? cell.substr(1) : cell);
  return std::ranges::find(assignment.items, wanted, [](const auto& item) { return foldedText(item.name); });
}

class MarksReader {
 public:
  MarksReader(const Assignment& assignment, const Sheet& table, Scope scope)
      : assignment_(assignment),
        scope_(scope),
        headings_(table.rows.front()),
        hasCommas_(table.style.separator == ','),
        student_(column("student")),
        item_(column("item")),
        points_(column("points")),
        comment_(people::columnHeaded(headings_, "comment comments feedback")) {}

  /// None for a row that decides nothing, as those of a blank file. A mistake is thrown with only the cause.
  std::optional<MarksRow> read(const SheetRow& row) const {
    const std::string comment = comment_ ? row.at(*comment_) : "";
    if (row.cells == headings_.cells || (row.at(points_).empty() && comment.empty())) return std::nullopt;
    if (scope_ == Scope::Part && itemNamed(assignment_, row.at(item_)) == assignment_.items.end())
      return std::nullopt;
    refuseSplitCell(row);
    return marksRowOf(assignment_, row.at(student_), row.at(item_), row.at(points_), comment);
  }

 private:
  std::size_t column(std::string_view heading) const {
    if (const auto found = people::columnHeaded(headings_, heading)) return *found;
    throw OperatorError(
        "{}:{}: no column has the heading '{}'; the headings are student, item, points and comment",
        assignment_.marksFile.string(), headings_.line, heading);
  }

  /// Typed by hand, `7,5` is 7 points with the comment "5", and a comment ends at its first comma.
  void refuseSplitCell(const SheetRow& row) const {
    const std::string next = hasCommas_ && points_ + 1 == comment_ ? row.at(points_ + 1) : "";
    const bool isFraction =
        !next.empty() && next.size() <= 2 && next.find_first_not_of("0123456789") == std::string::npos;
    if (isFraction && parseNumber(row.at(points_)))
      throw OperatorError("'{0},{1}' is two cells here; for one number, write {0}.{1}", row.at(points_),
                          next);
    for (std::size_t extra = headings_.cells.size(); extra < row.cells.size(); ++extra) {
      if (!row.at(extra).empty())
        throw OperatorError("'{}' stands under no heading; put quotes round a cell that holds the separator",
                            shown(row.at(extra)));
    }
  }

  const Assignment& assignment_;
  Scope scope_;
  const SheetRow& headings_;
  bool hasCommas_;
  std::size_t student_;
  std::size_t item_;
  std::size_t points_;
  std::optional<std::size_t> comment_;
};

}  // namespace

MarksRow marksRowOf(const Assignment& assignment, const std::string& who, const std::string& item,
                    const std::string& points, const std::string& comment) {
  if (const auto found = itemNamed(assignment, item); found != assignment.items.end())
    return {who, static_cast<std::size_t>(found - assignment.items.begin()), pointsIn(points, *found),
            printable(comment)};
  std::vector<std::string> names;
  names.reserve(assignment.items.size());
  for (const Assignment::Item& each : assignment.items) names.push_back(each.name);
  throw OperatorError("'{}' is not an item of {}, which has {}", shown(item),
                      assignment.file.filename().string(), joined(names, ", "));
}

std::vector<MarksRow> readMarksFile(const Assignment& assignment, const std::string& encoding, Scope scope) {
  const fs::path& file = assignment.marksFile;
  std::error_code unreadable;
  if (file.empty() || fs::symlink_status(file, unreadable).type() == fs::file_type::not_found) return {};
  const Sheet table = people::readTable(file, encoding, [](const SheetRow& row) {
    return people::columnsHeaded(row, "student item points comment").size();
  });
  if (table.rows.empty())
    throw OperatorError("{}: no row has the headings student, item, points and comment", file.string());
  const MarksReader reader(assignment, table, scope);
  std::vector<MarksRow> rows;
  std::vector<std::string> faults;
  for (auto row = table.rows.begin() + 1; row != table.rows.end() && faults.size() <= kMostFaultsNamed;
       ++row) {
    const std::string where = fmt::format("{}:{}", file.string(), row->line);
    try {
      if (const std::optional<MarksRow> read = reader.read(*row)) rows.emplace_back(*read).where = where;
    } catch (const OperatorError& fault) {
      faults.push_back(where + ": " + fault.what());
    }
  }
  refuseFaults(faults);
  return rows;
}

void refuseFaults(std::vector<std::string> faults) {
  if (faults.size() > kMostFaultsNamed) {
    faults.resize(kMostFaultsNamed);
    faults.emplace_back("and more");
  }
  if (!faults.empty()) throw OperatorError("{}", joined(faults, "\n"));
}

}  // namespace judge::course
