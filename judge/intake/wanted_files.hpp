#pragma once

#include "intake/claims.hpp"

namespace judge::intake {

/// Replaces the claims to a problem that says which files it wants: by its `submit` files where there are
/// any, and by whole projects if a tool builds it.
void claimWantedFiles(std::vector<Claim>& claims, const std::vector<HandedFile>& files,
                      const ProblemIndex& problems);

/// Whether some problem brings a file of this name itself.
bool isProvidedFile(const HandedFile& file, const ProblemIndex& problems);

}  // namespace judge::intake
