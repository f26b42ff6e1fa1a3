#pragma once

#include "package/problem.hpp"

// statement/ turns a loaded problem into the page that students read. `judge statement` and the server call
// `statementOf`, which has `markdown` convert the text and adds the limits and the samples.

namespace judge::statement {

/// A problem as a student reads it: the title, the limits, the text and the samples. It holds no secret.
struct Statement {
  std::string title;
  std::string language;  ///< Of the page's own words.
  std::string html;      ///< For a page that has page.css and statement.css.
  bool hasText = false;  ///< Whether the problem has a statement in Markdown.
  std::vector<std::string> warnings;
};

/// In `language` if there is such a statement, else in English, else in the first that there is.
Statement statementOf(const package::Problem& problem, const std::string& language, double timeSeconds,
                      std::int64_t memoryBytes, const std::string& encoding);

/// One offline page.
std::string statementPage(const Statement& statement);

}  // namespace judge::statement
