#pragma once

#include "base/source_file.hpp"
#include "model/annotation.hpp"

// Once it is read, a notebook keeps its name, and its text is a script: the code of each cell, as it was
// typed, under a heading with the cell's number. So whatever works on lines of Python works on it, and a
// stored result needs nothing else to tell a line's cell.

namespace judge::source {

inline const std::string kNotebookExtension = ".ipynb";

bool isNotebookName(const std::string& name);

/// lab.py for lab.ipynb. Any other name stays.
std::string moduleNameOf(const std::string& name);

/// Whether it is a notebook as a script, and not as the JSON that was saved.
bool holdsCells(const SourceFile& file);

struct Cell {
  int number = 0;  ///< From 1. Cells of text count too, as they do in JupyterLab and VS Code.
  int headingLine = 0;
  std::string_view heading;  ///< With its line's end. Both point into the script.
  std::string_view code;
};

/// A cell as a part of a script.
std::string cellText(int number, const std::string& code);

bool isCellHeading(std::string_view line);

/// None if it does not start with a heading.
std::vector<Cell> cellsOf(std::string_view script);

/// A line of `file`, with its cell if it has one.
Place placeIn(const SourceFile& file, int line);

/// The same for many lines of one file.
Place placeIn(const std::string& name, const std::vector<Cell>& cells, int line);

/// `text`, such as a traceback, with each line that it names in a notebook of `files` given by its cell.
std::string withCellPlaces(std::string text, const SourceFiles& files);

}  // namespace judge::source
