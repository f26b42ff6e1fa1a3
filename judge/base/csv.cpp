#include "base/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <limits>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace judge::inline base {
namespace {

constexpr std::int64_t kMaxSheetBytes = 16 * kMiB;
constexpr std::size_t kMaxSheetRows = 200'000;
constexpr std::size_t kMaxSheetColumns = 16'384;  // As many as Excel has.
constexpr std::size_t kMaxSheetCells = 2'000'000;
constexpr int kLinesThatShowTheSeparator = 200;

struct ParsedRows {
  std::vector<SheetRow> rows;
  SheetRow open;
  int line = 0;
  std::size_t cells = 0;
  std::string fault;  ///< Of the open row. Nothing is kept after it.
};

void takeCell(void* bytes, std::size_t size, void* state) {
  auto& parsed = *static_cast<ParsedRows*>(state);
  if (!parsed.fault.empty()) return;
  parsed.open.cells.emplace_back(static_cast<const char*>(bytes), size);
  if (parsed.open.cells.size() > kMaxSheetColumns)
    parsed.fault = fmt::format("this row is over the limit of {} columns", kMaxSheetColumns);
}

void takeRow(int /*lineEnd*/, void* state) {
  auto& parsed = *static_cast<ParsedRows*>(state);
  if (!parsed.fault.empty()) return;
  if (!parsed.open.isBlank()) parsed.rows.push_back(parsed.open);
  parsed.cells += parsed.open.cells.size();
  if (parsed.rows.size() > kMaxSheetRows || parsed.cells > kMaxSheetCells) {
    parsed.fault = fmt::format(
        "the sheet is over the limit of {} rows or {} cells, empty ones included; delete what is not needed",
        kMaxSheetRows, kMaxSheetCells);
    return;
  }
  parsed.open.cells.clear();
  parsed.open.line = parsed.line + 1;
}

/// Parses `text`, which starts at line `first`, up to line `last` or the first fault.
ParsedRows parseRows(std::string_view text, int first, int last, char separator) {
  constexpr std::size_t kStep = 64 * kKiB;
  ParsedRows parsed{.open = {.line = first}, .line = first};
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL | CSV_APPEND_NULL);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, kStep);
  csv_set_space_func(&parser, [](unsigned char) { return 0; });
  while (!text.empty() && parsed.line <= last && parsed.fault.empty()) {
    std::string_view part = text.substr(0, kStep);
    part = part.substr(0, std::min(part.find('\n'), part.size()) + 1);
    csv_parse(&parser, part.data(), part.size(), takeCell, takeRow, &parsed);
    text.remove_prefix(part.size());
    if (part.ends_with('\n')) ++parsed.line;
  }
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(&parser, takeCell, takeRow, &parsed) != 0 && parsed.fault.empty())
    parsed.fault = "a quote opens in this row and never closes";
  csv_free(&parser);
  return parsed;
}

/// The one that gives the most rows of one width, and then the widest.
char separatorOf(std::string_view text) {
  char best = ',';
  std::pair<std::size_t, std::size_t> bestShape;
  for (const char separator : {'\t', ';', ',', '|'}) {
    std::map<std::size_t, std::size_t> rowsOfWidth;
    for (const SheetRow& row : parseRows(text, 1, kLinesThatShowTheSeparator, separator).rows) {
      const std::pair shape(++rowsOfWidth[row.cells.size()], row.cells.size());
      if (row.cells.size() < 2 || shape <= bestShape) continue;
      bestShape = shape;
      best = separator;
    }
  }
  return best;
}

std::string formatCell(const std::string& cell, char separator) {
  if (cell.find_first_of({separator, '"', '\r', '\n'}) == std::string::npos) return cell;
  std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
  csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
  return quoted;
}

}  // namespace

std::string SheetRow::at(std::size_t column) const {
  return column < cells.size() ? std::string(trimmed(replaced(cells[column], "\u00a0", " "))) : "";
}

bool SheetRow::isBlank() const {
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (!cells[column].empty() && !at(column).empty()) return false;
  }
  return true;
}

Sheet readSheet(const fs::path& file, const std::string& encoding) {
  const std::string bytes = readFile(file, kMaxSheetBytes);
  SheetStyle style{.encoding = encodingOf(bytes, encoding)};
  std::string text = decodeText(bytes, style.encoding);
  if (text.find('\0') != std::string::npos || text.starts_with("PK\3\4")) {
    throw OperatorError("{}: this is not a CSV file; in the spreadsheet, save it as CSV", file);
  }
  if (!style.encoding.isSure) throw OperatorError("{}: {}", file, kUnknownEncoding);
  if (!contains(text, "\r\n")) style.lineEnd = "\n";
  text = withLineFeeds(std::move(text));
  if (text.ends_with('\x1a')) text.pop_back();
  constexpr std::size_t kSeparatorLine = std::string_view("sep=;\n").size();
  style.namesSeparator = text.find('\n') + 1 == kSeparatorLine && lowerAscii(text.substr(0, 4)) == "sep=";
  style.separator = style.namesSeparator ? text[4] : separatorOf(text);
  ParsedRows parsed =
      parseRows(std::string_view(text).substr(style.namesSeparator ? kSeparatorLine : 0),
                style.namesSeparator ? 2 : 1, std::numeric_limits<int>::max(), style.separator);
  if (!parsed.fault.empty()) throw OperatorError("{}:{}: {}", file, parsed.open.line, parsed.fault);
  return {.rows = std::move(parsed.rows), .style = style};
}

std::optional<double> sheetNumber(const std::string& cell) {
  const std::size_t mark = cell.find_last_of(".,");
  if (mark == std::string::npos) return parseNumber(cell);
  const std::string whole = replaced(cell.substr(0, mark), cell[mark] == '.' ? "," : ".", "");
  if (whole.size() == mark && cell.size() - mark == 4) return std::nullopt;
  return parseNumber(whole + "." + cell.substr(mark + 1));
}

std::string formatSheet(const Sheet& sheet) {
  const SheetStyle& style = sheet.style;
  std::string text = style.namesSeparator ? fmt::format("sep={}{}", style.separator, style.lineEnd) : "";
  for (const SheetRow& row : sheet.rows) {
    for (const std::string& cell : row.cells) {
      if (&cell != &row.cells.front()) text += style.separator;
      text += formatCell(cell, style.separator);
    }
    text += style.lineEnd;
  }
  return encodeText(text, style.encoding);
}

}  // namespace judge::inline base
