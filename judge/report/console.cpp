#include "report/console.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "base/text.hpp"

namespace judge::report {
namespace {

std::string_view environmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::size_t columnsOfCharacter(UChar32 c) {
  if ((U_GET_GC_MASK(c) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int width = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

/// The guarded standard streams do not know their own.
int descriptorOf(std::FILE* stream) {
  return stream == stdout ? STDOUT_FILENO : stream == stderr ? STDERR_FILENO : fileno(stream);
}

}  // namespace

Palette::Palette(std::FILE* stream)
    : coloured_(isatty(descriptorOf(stream)) == 1 && environmentValue("NO_COLOR").empty() &&
                environmentValue("TERM") != "dumb") {}

std::string Palette::styled(std::string_view text, std::string_view code) const {
  return coloured_ ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

std::string Palette::paint(std::string_view text, Result verdict) const {
  switch (verdict) {
    case Result::AC:
      return styled(text, "32");
    case Result::WA:
    case Result::CE:
      return styled(text, "31");
    case Result::JE:
      return styled(text, "1;35");
    case Result::Skipped:
    case Result::Missing:
      return styled(text, "2");
    default:
      return styled(text, "33");
  }
}

std::size_t columnsOf(std::string_view text) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t columns = 0;
  for (std::size_t next = 0; next < text.size();) {
    UChar32 c = 0;
    U8_NEXT(data, next, text.size(), c);
    columns += c < 0x80 ? 1 : columnsOfCharacter(c);
  }
  return columns;
}

std::string TextTable::text(const Palette& palette) const {
  std::vector<std::size_t> widths;
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], columnsOf(row[i].text));
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Cell& cell = row[i];
      const std::size_t padding = widths[i] - columnsOf(cell.text);
      if (cell.align == Align::Right) line.append(padding, ' ');
      line += cell.colour ? palette.paint(cell.text, *cell.colour) : cell.text;
      line.append(cell.align == Align::Left ? padding + 2 : 2, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += (&row == &rows_.front() ? palette.bold(line) : line) + "\n";
  }
  return text;
}

bool inGithubActions() {
  return environmentValue("GITHUB_ACTIONS") == "true";
}

std::string defused(std::string_view text) {
  std::string safe;
  // A runner trims white space of any script before it looks for "::", so only ASCII surely starts a line.
  bool lineStarted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    safe += text[i];
    if (!lineStarted && rest.starts_with("::")) safe += ' ';
    if (rest.starts_with("##[") || rest.starts_with("##vso[")) safe += ' ';
    lineStarted = text[i] != '\n' && (lineStarted || (text[i] > ' ' && text[i] <= '~'));
  }
  return safe;
}

void printUntrusted(std::FILE* stream, std::string_view text) {
  if (text.empty()) return;
  if (inGithubActions()) {
    // A second guard, for a runner whose search skips invisible characters.
    std::random_device random;
    const std::string token = fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
    fmt::print(stream, "::stop-commands::{0}\n{1}::{0}::\n", token, defused(text));
  } else {
    fmt::print(stream, "{}", defused(text));
  }
  std::fflush(stream);
}

}  // namespace judge::report
