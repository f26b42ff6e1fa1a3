#include "similar/outline.hpp"

#include <algorithm>
#include <span>
#include <unordered_set>

#include "source/lexer.hpp"

namespace judge::similar {
namespace {

using source::Token;
using source::TokenKind;
using Statement = std::span<const Token>;
using Names = std::unordered_set<std::string_view>;

enum Shape : std::uint32_t { kName = 1, kString, kType };

std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ (hash >> 29);
}

std::uint32_t hashOf(std::string_view text) {
  std::uint64_t hash = 1;
  for (const unsigned char c : text) hash = mixed(hash, c);
  return static_cast<std::uint32_t>(hash >> 32);
}

Phrase phraseOf(std::uint64_t hash, PhraseKind kind) {
  return (hash >> (64 - kPhraseBits) & ~Phrase(3)) | kind;
}

std::vector<Statement> statementsOf(const source::Tokens& tokens, source::Syntax syntax) {
  const bool endsWithLine = syntax == source::Syntax::Python || syntax == source::Syntax::Unknown;
  std::vector<Statement> statements;
  int brackets = 0;
  for (std::size_t first = 0, i = 0; i < tokens.size(); ++i) {
    const std::string_view text = tokens[i].text;
    const bool isBrace = !endsWithLine && (text == "{" || text == "}");
    brackets = isBrace ? 0 : brackets + static_cast<int>(text == "(") - static_cast<int>(text == ")");
    const bool isLast = i + 1 == tokens.size();
    const bool endsLine = !isLast && tokens[i + 1].startsLine &&
                          (endsWithLine || tokens[i].inDirective || tokens[i + 1].inDirective);
    if (isLast || endsLine || (!tokens[i].inDirective && (isBrace || (text == ";" && brackets <= 0)))) {
      statements.emplace_back(&tokens[first], i + 1 - first);
      first = i + 1;
    }
  }
  return statements;
}

bool isImport(Statement statement, source::Syntax syntax) {
  const std::string_view first = statement[0].text;
  if (statement[0].inDirective) return statement.size() < 2 || statement[1].text != "define";
  if (syntax == source::Syntax::C) return first == "using";
  return first == "import" || first == (syntax == source::Syntax::Java ? "package" : "from");
}

/// The variable that a statement does nothing but declare or set, or nothing.
std::string_view targetOf(Statement statement) {
  static const Names setters{"=", "+=", "-=", "*=", "++", "--", ";"};
  static const Names inTypes{"*", "&", "<", ">", ",", "::", "[", "]"};
  std::string_view target;
  bool isInSize = false;
  for (const Token& token : statement) {
    if (setters.contains(token.text)) return target;
    if (token.text == "return" || (token.kind == TokenKind::Symbol && !inTypes.contains(token.text))) break;
    isInSize = token.text == "[" || (isInSize && token.text != "]");
    if (token.kind == TokenKind::Identifier && !isInSize) target = token.text;
  }
  return "";
}

void addTerms(Statement statement, std::uint32_t file, Outline& outline) {
  static const Names noise{"{",     "}",      ";",      "::",       "std",    "this",      "self",   "const",
                           "final", "static", "inline", "unsigned", "public", "protected", "private"};
  static const Names types{"auto",  "bool", "boolean", "byte",  "char", "double",
                           "float", "int",  "long",    "short", "void"};
  bool followsSelf = false;
  for (const Token& token : statement) {
    const bool isNoise =
        noise.contains(token.text) || (followsSelf && (token.text == "." || token.text == "->"));
    followsSelf = token.text == "this" || token.text == "self";
    if (isNoise) {
      const bool closes = token.text == "}" || token.text == ";";
      if (closes && !outline.empty() && outline.back().file == file) outline.back().lastLine = token.line;
      continue;
    }
    const std::uint32_t text = hashOf(token.text);
    const std::uint32_t shape = token.kind == TokenKind::Identifier                              ? kName
                                : token.kind == TokenKind::String                                ? kString
                                : token.kind == TokenKind::Keyword && types.contains(token.text) ? kType
                                                                                                 : text;
    outline.push_back({shape, text, file, token.line, token.line});
  }
}

}  // namespace

Outline outlineOf(const SourceFiles& files, DeadCode deadCode) {
  struct Placed {
    Statement statement;
    std::uint32_t file;
    std::string_view target;
  };
  std::vector<source::Tokens> tokens(files.size());
  std::vector<Placed> statements;
  Names read;
  for (std::uint32_t file = 0; file < files.size(); ++file) {
    const source::Syntax syntax = source::syntaxOf(files[file].name);
    tokens[file] = source::liveTokensOf(files[file].text, syntax);
    for (const Statement statement : statementsOf(tokens[file], syntax)) {
      const bool isDocstring = statement.size() == 1 && statement[0].kind == TokenKind::String;
      if (isDocstring || isImport(statement, syntax)) continue;
      const bool isRead = deadCode == DeadCode::Keep || syntax == source::Syntax::Unknown;
      const std::string_view target = isRead ? "" : targetOf(statement);
      for (const Token& token : statement) {
        if (token.kind == TokenKind::Identifier && token.text != target) read.insert(token.text);
      }
      statements.push_back({statement, file, target});
    }
  }
  Outline outline;
  for (const auto& [statement, file, target] : statements) {
    if (target.empty() || read.contains(target)) addTerms(statement, file, outline);
  }
  return outline;
}

Phrase shapeAt(const Outline& outline, std::size_t at, PhraseKind kind) {
  const std::size_t end = at + (kind == kLongShape ? kLongPhrase : kShortPhrase);
  if (end > outline.size() || outline[end - 1].file != outline[at].file) return 0;
  std::uint64_t hash = 1;
  for (std::size_t i = at; i < end; ++i) {
    std::uint64_t distance = 0;
    for (std::size_t before = at; before < i && outline[i].shape == kName; ++before) {
      if (outline[before].text == outline[i].text) distance = i - before;
    }
    hash = mixed(hash, distance << 32 | outline[i].shape);
  }
  return phraseOf(hash, kind);
}

std::vector<Phrase> phrasesOf(const Outline& outline) {
  std::vector<Phrase> phrases;
  phrases.reserve(4 * outline.size());
  for (std::size_t at = 0; at < outline.size(); ++at) {
    for (const PhraseKind kind : {kShortShape, kLongShape}) {
      if (const Phrase shape = shapeAt(outline, at, kind)) phrases.push_back(shape);
    }
    const std::uint64_t word = mixed(1, outline[at].text);
    phrases.push_back(phraseOf(word, kWording));
    if (at + 2 < outline.size() && outline[at + 2].file == outline[at].file)
      phrases.push_back(phraseOf(mixed(mixed(word, outline[at + 1].text), outline[at + 2].text), kWording));
  }
  std::ranges::sort(phrases);
  return {phrases.begin(), std::unique(phrases.begin(), phrases.end())};
}

}  // namespace judge::similar
