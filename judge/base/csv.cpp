#include "base/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace judge::inline base {
namespace {

constexpr std::int64_t kMaxSheetBytes = 16 * kMiB;
constexpr std::size_t kLinesThatShowTheSeparator = 200;

struct ParsedRows {
  std::vector<SheetRow> rows;
  SheetRow open;
  int line = 0;
  bool quotesClose = true;
};

void takeCell(void* bytes, std::size_t size, void* state) {
  static_cast<ParsedRows*>(state)->open.cells.emplace_back(static_cast<const char*>(bytes), size);
}

void takeRow(int /*lineEnd*/, void* state) {
  auto& parsed = *static_cast<ParsedRows*>(state);
  parsed.rows.push_back(std::exchange(parsed.open, {.line = parsed.line + 1}));
}

/// Parses lines `first` to `end`, counted from 0.
ParsedRows parseRows(const std::vector<std::string>& lines, int first, std::size_t end, char separator) {
  ParsedRows parsed{.open = {.line = first + 1}};
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL | CSV_APPEND_NULL);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, 64 * kKiB);
  csv_set_space_func(&parser, [](unsigned char) { return 0; });
  for (std::size_t index = first; index < std::min(end, lines.size()); ++index) {
    const std::string line = lines[index] + '\n';
    parsed.line = static_cast<int>(index) + 1;
    csv_parse(&parser, line.data(), line.size(), takeCell, takeRow, &parsed);
  }
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  parsed.quotesClose = csv_fini(&parser, takeCell, takeRow, &parsed) == 0;
  csv_free(&parser);
  return parsed;
}

/// The one that gives the most rows of one width, and then the widest.
char separatorOf(const std::vector<std::string>& lines) {
  char best = ',';
  std::pair<std::size_t, std::size_t> bestShape;
  for (const char separator : {'\t', ';', ',', '|'}) {
    std::map<std::size_t, std::size_t> rowsOfWidth;
    for (const SheetRow& row : parseRows(lines, 0, kLinesThatShowTheSeparator, separator).rows) {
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
    if (!at(column).empty()) return false;
  }
  return true;
}

Sheet readSheet(const fs::path& file, const std::string& encoding) {
  const std::string bytes = readFile(file, kMaxSheetBytes);
  SheetStyle style{.encoding = encodingOf(bytes, encoding)};
  const std::string text = decodeText(bytes, style.encoding);
  if (text.find('\0') != std::string::npos || text.starts_with("PK\3\4")) {
    throw OperatorError("{}: this is not a CSV file; in the spreadsheet, save it as CSV", file.string());
  }
  if (text.find("\r\n") == std::string::npos) style.lineEnd = "\n";
  const std::vector<std::string> lines = splitLines(withLineFeeds(text));
  style.namesSeparator = !lines.empty() && lines[0].size() == 5 && lowerAscii(lines[0]).starts_with("sep=");
  style.separator = style.namesSeparator ? lines[0].back() : separatorOf(lines);
  ParsedRows parsed = parseRows(lines, style.namesSeparator ? 1 : 0, lines.size(), style.separator);
  if (!parsed.quotesClose) {
    throw OperatorError("{}:{}: a quote opens in this row and never closes", file.string(), parsed.open.line);
  }
  return {.rows = std::move(parsed.rows), .style = style};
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
