#include "base/encoding.hpp"
#include "base/text.hpp"
#include "source/cells.hpp"
#include "source/notebook_file.hpp"
#include "source/notebook_module.hpp"
#include "source/uses.hpp"
#include "support/notebooks.hpp"
#include "support/support.hpp"

namespace judge::source {
namespace {

SourceFile scriptOfCells(const std::vector<std::string>& cells) {
  return {"lab.ipynb", readNotebook("lab.ipynb", notebookOf(cells)).script};
}

TEST(NotebookFile, GivesOneScriptHoweverItWasSaved) {
  const std::string saved = notebookOf({"# Text", "a = 'é'\n\nb = 2", " ", "print(a)"});
  const std::string script = "# %% [cell 2]\na = 'é'\n\nb = 2\n# %% [cell 4]\nprint(a)\n";
  const std::string asStrings = R"json({"nbformat": 4, "cells": [{"source": "x", "cell_type": "raw"},
      {"source": "a = '\u00e9'\r\n\r\nb = 2\r\n", "cell_type": "code", "metadata": {"source": "no"}},
      {"cell_type": "code", "source": []}, {"cell_type": "code", "source": "print(a)"}]})json";
  const std::string old = R"({"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "heading"},
      {"cell_type": "code", "language": "python", "input": ["a = 'é'", "", "b = 2"]}]},
      {"cells": [{"cell_type": "markdown"}, {"cell_type": "code", "input": ["print(a)\n"]}]}]})";
  for (const std::string& bytes : {saved, "\uFEFF" + replaced(saved, "\n", "\r\n"),
                                   encodeText(saved, {"UTF-16LE", true}), asStrings, old}) {
    const Notebook notebook = readNotebook("lab.ipynb", bytes);
    EXPECT_EQ(notebook.script, script);
    EXPECT_EQ(notebook.fault, "");
  }
}

TEST(NotebookFile, SaysWhyItCannotBeGraded) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", "lab.ipynb is not a notebook"},
      {"<!DOCTYPE html>", "is not a notebook"},
      {R"({"name": "lab"})", "is not a notebook"},
      {"{\n\"cells\": [\n<<<<<<< HEAD\n", "breaks off at line 3"},
      {"{\"a\":" + std::string(100'000, '['), "nested too deeply"},
      {R"({"nbformat": 4, "cells": 7})", "no list of cells"},
      {R"({"nbformat": 5, "cells": []})", "version 5"},
      {notebookOf({"x <- 1"}, 0, "R"), "a notebook for R,"}};
  for (const auto& [bytes, fault] : faults)
    EXPECT_THAT(readNotebook("lab.ipynb", bytes).fault, HasSubstr(fault));
}

TEST(NotebookCells, HavePythonInThePlaceOfMagics) {
  const std::vector<std::pair<std::string, std::string>> cells{
      {"%matplotlib inline\nimport math", "pass\nimport math"},
      {"if x:\n    !echo it's (\n    y = 1", "if x:\n    pass\n    y = 1"},
      {"!pip install a \\\n  b\nx = 1", "pass\n\nx = 1"},
      {"a = !ls\nb = %pwd\nc = %time f(1)\n%time d = 2", "a = []\nb = None\nc = f(1)\nd = 2"},
      {"len?\n??str.join\n2. What is a list?", "pass\npass\npass"},
      {"\n%%time\nx = 1", "\n\nx = 1"},
      {"%%bash\nx=1", "\n"},
      {"pip install numpy==2", ""},
      {"  x = 1\n  if x:\n    y = 2", "x = 1\nif x:\n  y = 2"}};
  for (const auto& [cell, python] : cells)
    EXPECT_EQ(pythonOfCells(cellText(1, cell)), "# %% [cell 1]\n" + python + "\n");
  for (const char* plain : {"x = (7\n  % 2\n  != 1)", "s = '''\n%d\n!a\nb?\n'''", "x = 7 \\\n  % 2",
                            "ls = [1]", "print(f'{x=!r}')  # why?"})
    EXPECT_EQ(pythonOfCells(cellText(1, plain)), cellText(1, plain));
}

TEST(NotebookCells, AreReadEachByItself) {
  const SourceFile file = scriptOfCells({"s = '''", "import os", "f(", "%%bash\nsorted",
                                         "!sorted\n%time sorted(x)", "%%writefile own.py\nimport os"});
  std::vector<std::string> places;
  for (const Use& use : usesAmong({file}, {"sorted"}, {"os"}))
    places.push_back(withCellPlaces(fmt::format("{}:{}", use.file, use.line), {file}));
  EXPECT_THAT(places, ElementsAre("lab.ipynb, cell 2, line 1", "lab.ipynb, cell 5, line 2",
                                  "lab.ipynb, cell 6, line 2"));
}

TEST(NotebookCells, NameOnlyTheirOwnLines) {
  const SourceFile file = scriptOfCells({"# Text", "a\n# %% [cell 9]\nb"});
  EXPECT_EQ(withCellPlaces("File \"/box/in/lab.py\", line 4, in f", {file}),
            "File \"lab.ipynb\", cell 2, line 3, in f");
  for (const char* other : {"test_lab.py:2", "/usr/lib/lab.py:2", "lab.py:40"})
    EXPECT_EQ(withCellPlaces(other, {file}), other);
}

}  // namespace
}  // namespace judge::source
