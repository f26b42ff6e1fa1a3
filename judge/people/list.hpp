#pragma once

#include <functional>
#include <optional>

#include "base/csv.hpp"

// Reads the sheets in which people are listed: rosters, gradebooks and marks files.

namespace judge::people {

/// The columns that have one of these squashed headings, in the order of `headings`.
std::vector<std::size_t> columnsHeaded(const SheetRow& row, std::string_view headings);
std::optional<std::size_t> columnHeaded(const SheetRow& row, std::string_view headings);

/// The sheet from the row in which `countHeadings` finds the most. It has no rows if none has a heading.
Sheet readTable(const fs::path& file, const std::string& encoding,
                const std::function<std::size_t(const SheetRow&)>& countHeadings);

/// Undoes what people do to keep a spreadsheet from treating an id as a number, and what it does anyway.
std::string plainId(std::string cell);

/// The 5512 of Moodle's "Participant 5512", or nothing. In the site's own column any word may stand before
/// the number; elsewhere "user12" is a login.
std::string participantIn(const std::string& cell, bool isSitesColumn = false);

/// Throws an OperatorError for an id that a spreadsheet has cut down to "2.025E+11".
void refuseRoundedId(const std::string& id, const std::string& where);

struct Columns {
  /// `isFromSite` is for a sheet that a course site exported, whose first column is an id in any language.
  explicit Columns(const SheetRow& headings, bool isFromSite = false);

  std::vector<std::size_t> ids;    ///< Numbers, logins and addresses, the best first.
  std::vector<std::size_t> names;  ///< The parts of one name.

  std::size_t count() const { return ids.size() + names.size(); }
};

/// One person of a list.
struct Listed {
  std::string name;
  std::vector<std::string> ids;  ///< One for each column of ids.
  std::string participant;       ///< Moodle's number, or empty.
  std::string team;
  std::string was;       ///< An id or a name that this person had before, or empty.
  std::string handedIn;  ///< When, in the site's own words, or empty.
  std::size_t row = 0;   ///< In the sheet.
  int line = 0;
};

struct List {
  std::vector<Listed> people;
  bool isFromSite = false;
  std::optional<std::size_t> canvasIds;  ///< Which of the ids are Canvas's own.
};

/// The people in a table, without the rows of settings and totals.
List listIn(const Sheet& table, bool isFromSite);

}  // namespace judge::people
