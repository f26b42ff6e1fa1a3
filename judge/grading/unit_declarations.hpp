#pragma once

#include <span>

#include "base/source_file.hpp"
#include "base/words.hpp"
#include "source/lexer.hpp"

// The parts of a file of unit tests that can be cut out one by one.

namespace judge::grading {

/// A function, a test, a variable or a directive. What encloses them, such as a class or a namespace, is
/// none.
struct Declaration {
  std::span<const source::Token> tokens;
  std::size_t begin = 0;  ///< With the comments before it.
  std::size_t end = 0;
  bool opensBlock = false;  ///< Whether it is the first in a Python class.

  /// The first identifier before its parameters, value or body, outside annotations and their arguments.
  std::string_view name() const;
  bool holds(int line) const { return tokens.front().line <= line && line <= tokens.back().line; }
  std::string_view textAt(std::size_t index) const { return index < tokens.size() ? tokens[index].text : ""; }
};

/// They point into `tokens`, which are those of `file`. A Python class among `wholeClasses` is one
/// declaration, unless the rest of the file names it.
std::vector<Declaration> declarationsOf(const SourceFile& file, const source::Tokens& tokens,
                                        const WordSet& wholeClasses = {});

/// What a declaration in C or C++ gives to others. A macro's call gives the suite, group or matcher that it
/// serves.
WordSet namesOfferedInC(const Declaration& one);

/// What each declaration of a Python file defines, imports or fills, as `TABLE.append(row)` does TABLE.
std::vector<WordSet> namesOfferedInPython(const std::vector<Declaration>& declarations);

}  // namespace judge::grading
