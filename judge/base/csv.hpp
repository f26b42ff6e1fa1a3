#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/encoding.hpp"
#include "base/files.hpp"

namespace judge::inline base {

/// How a sheet was saved. The default is plain RFC 4180; Excel needs `encoding.bom` to read UTF-8.
struct SheetStyle {
  char separator = ',';
  Encoding encoding;
  std::string lineEnd = "\r\n";
  bool namesSeparator = false;  ///< Whether Excel's `sep=;` line comes first.
};

struct SheetRow {
  std::vector<std::string> cells;  ///< UTF-8, with their spaces.
  int line = 0;                    ///< Where the row starts, from 1.

  /// The cell without the spaces around it; empty past the row's end.
  std::string at(std::size_t column) const;
  bool isBlank() const;
};

/// Every row of a file that is not blank, titles too.
struct Sheet {
  std::vector<SheetRow> rows;
  SheetStyle style;
};

/// Reads CSV with commas, semicolons, tabs or bars between cells. `encoding` is as for encodingOf. A file
/// over 16 MiB, 200,000 rows, 16,384 columns or 2,000,000 cells, a workbook, an encoding that is not sure or
/// a quote that never closes is an OperatorError.
Sheet readSheet(const fs::path& file, const std::string& encoding = "");

/// With a decimal point or comma. None for "1,000", which has two readings.
std::optional<double> sheetNumber(const std::string& cell);

/// The bytes of the file. Cells are quoted where they need it and not otherwise changed: keeping a cell from
/// running as a formula is up to the caller.
std::string formatSheet(const Sheet& sheet);

}  // namespace judge::inline base
