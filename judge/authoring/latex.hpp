#pragma once

#include <string>

namespace judge::authoring {

/// The body of a statement in LaTeX, as Kattis tools want it. Formulas between dollars stay as they are.
std::string latexOfMarkdown(const std::string& markdown);

}  // namespace judge::authoring
