#include "source/magics.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/words.hpp"
#include "source/lexer.hpp"

namespace judge::source {
namespace {

std::string_view leadingWordOf(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, isIdentifierByte) - text.begin());
}

/// In a cell of one line, IPython needs no % before a magic, as in `pip install numpy`.
bool isBareMagic(std::string_view line) {
  static const WordSet names = wordSet("pip conda cd ls pwd cat mkdir rm cp mv matplotlib load_ext who whos");
  const std::string_view name = leadingWordOf(line);
  const std::string_view rest = line.substr(name.size());
  if (!names.contains(name) || contains(line, "\n") || !(rest.empty() || rest[0] == ' ')) return false;
  return trimmed(rest).starts_with("install ") || rest.find_first_of("=(") == rest.npos;
}

/// As in `len?`. IPython takes any line that ends so, and so passes over a question that was pasted in.
bool asksForHelp(std::string_view code) {
  const std::string_view line = trimmed(code.substr(0, code.find('\n')));
  return line.starts_with('?') || (line.ends_with('?') && line.find_first_of("#'\"") == line.npos);
}

}  // namespace

bool CellMagic::holdsPython() const {
  return kind == WritesBody ? arguments.ends_with(".py") : kind != Other;
}

CellMagic cellMagicOf(std::string_view code) {
  const std::size_t begin = code.find_first_not_of(" \t\n");
  if (begin == code.npos) return {};
  const std::size_t end = std::min(code.find('\n', begin), code.size());
  if (isBareMagic(trimmed(code))) return {CellMagic::Other, begin, end};
  const std::string_view line = code.substr(begin, end - begin);
  if (!line.starts_with("%%")) return {};
  const std::string_view name = leadingWordOf(line.substr(2));
  const CellMagic::Kind kind = isOneOf(name, {"time", "capture", "prun"}) ? CellMagic::RunsBody
                               : isOneOf(name, {"writefile", "file"})     ? CellMagic::WritesBody
                                                                          : CellMagic::Other;
  return {kind, begin, end, trimmed(line.substr(2 + name.size()))};
}

std::size_t lineMagicSize(std::string_view code, bool startsStatement) {
  const bool isEscaped = code.starts_with('%') || code.starts_with('!');
  if (!isEscaped && !(startsStatement && asksForHelp(code))) return 0;
  if (const std::string_view timing = "%time "; code.starts_with(timing)) {
    const std::size_t statement = code.find_first_not_of(' ', timing.size());
    if (statement != code.npos && code[statement] != '\n' && code[statement] != '#') return statement;
  }
  std::size_t end = code.find('\n');
  while (end != code.npos && code[end - 1] == '\\' && end + 1 < code.size()) end = code.find('\n', end + 1);
  return std::min(end, code.size());
}

}  // namespace judge::source
