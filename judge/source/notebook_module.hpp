#pragma once

#include <functional>
#include <string>

// A notebook is built as a Python file that holds its cells as a string, on the lines that they have in the
// script, and then data/notebook/run_cells.py. So any way to start or import Python runs it.

namespace judge::source {

/// The script with Python in the place of each magic. Every line keeps its number.
std::string pythonOfCells(std::string_view script);

/// With `readsOnlyStdin`, a test gives a program nothing but its input, so a cell that fails before that is
/// read fails whatever the test is.
std::string moduleOfCells(std::string_view script, bool readsOnlyStdin);

/// A line of such a module, after `change` was made to the code on it.
std::string changedModuleLine(const std::string& line, const std::function<std::string(std::string)>& change);

}  // namespace judge::source
