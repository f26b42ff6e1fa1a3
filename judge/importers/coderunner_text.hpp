#pragma once

// A question's texts in our own forms.

#include "importers/coderunner_question.hpp"

namespace judge::importers::coderunner {

/// The keys of a test in grading.yaml that say what it must print.
Json expectationOf(const Case& test, const std::string& grader);

/// A PHP pattern, with its delimiters and flags, for Python.
std::string separatorPattern(const std::string& splitter);

/// The program in an answer, which an editor with a scratchpad wraps in JSON.
std::string codeIn(const std::string& answer);

/// Markdown, with the pictures in pictures/.
std::string statementOf(const Question& question);

}  // namespace judge::importers::coderunner
