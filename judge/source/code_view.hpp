#pragma once

#include <string>
#include <string_view>

#include "source/lexer.hpp"

namespace judge::source {

/// A source with parts blanked out, so that every other byte and every line end keeps its place.
struct CodeView {
  std::string text;  ///< Without comments, and without what the preprocessor keeps for Windows or drops.
  std::string code;  ///< Also without what stands between quotes.
};

CodeView viewOf(std::string_view source, Syntax syntax);

bool isIdentifierByte(char c);

/// The place of the bracket that closes the one at `open`, or the size of `code`.
std::size_t closingBracket(std::string_view code, std::size_t open);

}  // namespace judge::source
