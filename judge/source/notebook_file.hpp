#pragma once

#include <string>

#include "base/units.hpp"

namespace judge::source {

/// Of the notebooks of one program as they were saved, with their outputs and pictures.
constexpr std::int64_t kMostNotebookBytes = 32 * kMiB;

struct Notebook {
  std::string script;  ///< As cells.hpp describes it. It has the cells of any language.
  std::string fault;   ///< Why it is no notebook of Python, in words that name the file; or empty.
};

/// Reads nbformat 4 and 3. `stated` is the operator's encoding, or empty.
Notebook readNotebook(const std::string& name, const std::string& bytes, const std::string& stated = "");

}  // namespace judge::source
