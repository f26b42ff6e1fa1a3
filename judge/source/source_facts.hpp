#pragma once

#include "base/pattern.hpp"
#include "base/words.hpp"
#include "source/code_view.hpp"

namespace judge::source {

/// What a glance at a source tells of how it fits with others. Nothing is parsed, so it errs towards more.
struct SourceFacts {
  bool canStart = false;   ///< Whether it has a main function, or its language needs none.
  bool mustStart = false;  ///< Whether no other program can link it: C with a main that no `#if` guards.
  WordSet includes;        ///< File names, in lower case and without their folders.
  WordSet uses;   ///< Functions and variables that it declares; in other languages, classes or modules.
  WordSet calls;  ///< Functions that it calls, most of them the standard library's.
  WordSet defines;
};

SourceFacts factsOf(std::string_view source, Syntax syntax);

/// The name in each `#include "name"`.
std::vector<Pattern::Match> quotedIncludes(const CodeView& view);

/// What follows the last slash or backslash, in lower case.
std::string includedFileName(const std::string& include);

}  // namespace judge::source
