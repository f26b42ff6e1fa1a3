#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace judge::source {

enum class Syntax { C, Java, Python, Unknown };

/// By the extension of a file's name. C stands for C++ too.
Syntax syntaxOf(const std::string& name);

enum class TokenKind {
  Identifier,  ///< Also the word after a directive's `#`, unless it is a keyword as well.
  Keyword,     ///< A reserved word. C++'s count in C too.
  Number,
  String,  ///< With its prefix and quotes. Also a character, and the text round an f-string's expressions.
  HeaderName,  ///< What follows `#include`, with its <> or quotes.
  Symbol,      ///< The longest operator that fits, or any other single byte.
  Comment
};

struct Token {
  TokenKind kind = TokenKind::Symbol;
  std::string_view text;  ///< Never empty. It points into the source.
  std::size_t offset = 0;
  int line = 1;              ///< Where it begins.
  bool startsLine = false;   ///< Comments aside. A backslash continues a line, and in Python so do brackets.
  bool inDirective = false;  ///< Whether it is part of a C preprocessor line, from the `#` on.

  std::size_t end() const { return offset + text.size(); }
  bool isWord() const { return kind == TokenKind::Identifier || kind == TokenKind::Keyword; }
};

using Tokens = std::vector<Token>;

enum class Comments { Drop, Keep };

/// Takes any bytes, in linear time: an open string ends with its line, and an open comment with the source.
/// Macros are not expanded. An unknown syntax has only identifiers, numbers and symbols. In the script of a
/// notebook, each cell is read by itself, and a magic is a comment.
Tokens tokensOf(std::string_view source, Syntax syntax, Comments comments = Comments::Drop);

/// Whether to believe that the macros of Windows are not defined, and that those of Linux are.
enum class Macros { OfLinux, Unknown };

/// Without what the preprocessor keeps for Windows, or drops under `#if 0`.
Tokens liveTokensOf(std::string_view source, Syntax syntax, Macros macros = Macros::OfLinux);

/// The live tokens in their places among spaces, for patterns to search. Every line keeps its number.
struct CodeView {
  std::string text;
  std::string code;  ///< Also without what stands between quotes.
};

CodeView viewOf(std::string_view source, Syntax syntax);

bool isIdentifierByte(char c);

}  // namespace judge::source
