#pragma once

#include <string>
#include <vector>

#include "source/lexer.hpp"

namespace judge::explain {

enum class EditKind { Output, InitialValue, Comparison, Number, Type, Operator };

/// One line of a source, after a small change.
struct LineEdit {
  EditKind kind = EditKind::Output;
  int line = 0;
  std::string after;
};

/// What the failing run should have printed. Any part may be empty.
struct OutputHint {
  std::string got;
  std::string wanted;
  std::string wantedLine;
  std::string answer;
};

/// The slips that beginners make, undone one at a time, the likeliest of each line first. Many do not
/// compile.
std::vector<LineEdit> editsOf(std::string_view text, source::Syntax syntax, const OutputHint& hint);

}  // namespace judge::explain
