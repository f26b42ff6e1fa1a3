#pragma once

#include "git/repository.hpp"

namespace judge::git {

/// Writes the files of a commit into the new folder `into`, byte for byte: no attribute, filter or line end
/// is applied, and a submodule is an empty folder. Returns the paths of the submodules.
///
/// Large files with the same bytes are kept once in `shared`, since a whole class has the starter's.
std::vector<std::string> checkOut(const Repository& repository, const std::string& commit,
                                  const fs::path& into, const fs::path& shared);

}  // namespace judge::git
