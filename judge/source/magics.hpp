#pragma once

#include <string_view>

// What IPython takes in a cell beyond Python. The lexer makes comments of it.

namespace judge::source {

/// A magic that has the whole cell.
struct CellMagic {
  enum Kind { None, RunsBody, WritesBody, Other };

  Kind kind = None;
  std::size_t begin = 0;  ///< Of its line.
  std::size_t end = 0;
  std::string_view arguments;

  bool holdsPython() const;
};

CellMagic cellMagicOf(std::string_view code);

/// The size of the magic or shell command that `code` starts with, or 0. It stands at the start of a
/// statement or else after an `=`. That of `%time` ends where the statement that it times begins.
std::size_t lineMagicSize(std::string_view code, bool startsStatement);

}  // namespace judge::source
