#pragma once

#include <cstdio>

#include "model/verdict.hpp"

namespace judge::report {

/// Colours text, or leaves it plain.
class Palette {
 public:
  Palette() = default;
  /// With colour if `stream` is a terminal and NO_COLOR is not set.
  explicit Palette(std::FILE* stream);

  std::string paint(std::string_view text, Result verdict) const;
  std::string bold(std::string_view text) const { return styled(text, "1"); }

 private:
  std::string styled(std::string_view text, std::string_view code) const;

  bool coloured_ = false;
};

/// The terminal columns that printable text takes: two for a Chinese character, none for an accent.
std::size_t columnsOf(std::string_view text);

/// Rows of cells in aligned columns.
class TextTable {
 public:
  enum class Align { Left, Right };
  struct Cell {
    std::string text;
    std::optional<Result> colour;
    Align align = Align::Left;
  };

  void addRow(std::vector<Cell> cells) { rows_.push_back(std::move(cells)); }

  /// The first row is the heading.
  std::string text(const Palette& palette) const;

 private:
  std::vector<std::vector<Cell>> rows_;
};

bool inGithubActions();

/// Breaks whatever a CI runner would take for a command in its log.
std::string defused(std::string_view text);

/// Prints text that students had a hand in. No CI runner will obey any of it.
void printUntrusted(std::FILE* stream, std::string_view text);

}  // namespace judge::report
