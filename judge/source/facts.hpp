#pragma once

#include "base/source_file.hpp"
#include "base/words.hpp"
#include "source/lexer.hpp"

namespace judge::source {

struct JavaMain {
  std::string className;  ///< With its package, as the JVM takes it. Empty if the method is in no class.
  bool takesArguments = true;
};

/// What a glance at a source tells of how it fits with others. Nothing is parsed, so it errs towards more.
struct Facts {
  bool canStart = false;   ///< Whether it has a main function, or its language needs none.
  bool mustStart = false;  ///< Whether no other program can link it: C with a main that no `#if` guards.
  WordSet includes;        ///< File names, in lower case and without their folders.
  WordSet uses;   ///< Functions and variables that it declares; in other languages, classes or modules.
  WordSet calls;  ///< Functions that it calls, most of them the standard library's.
  WordSet defines;
  WordSet namedFiles;  ///< How its strings end, in the form of `includes`: any of them may name a file.
  bool redirectsInput = false;  ///< Whether it may read a file in the place of its standard input.
  bool isExport = false;        ///< Whether it is Python that Jupyter or its like wrote out of a notebook.
  std::string publicClass;
  std::vector<JavaMain> mains;
};

Facts factsOf(const SourceFile& file);

/// Whether a file of this name is used by what it defines, as in C or Go, and not by an import of its name.
bool isLinkedByContent(const std::string& name);

/// The same for two files that can be parts of one program, such as a .js and a .mjs.
std::string usualExtensionOf(const std::string& name);

/// The path in an `#include` that may mean one of the student's files; else nothing.
std::string includedPath(const Token& token);

/// What follows the last slash or backslash, in lower case.
std::string includedFileName(const std::string& path);

}  // namespace judge::source
