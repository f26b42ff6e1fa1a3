#pragma once

#include "intake/claims.hpp"

namespace judge::intake {

/// What a program finds in its working folder: the `files` that it names, wherever they lie, its resources,
/// and then the others in its folder while they are small. What it needs is added to `used`. If that cannot
/// be read or is over the limit, it is an OperatorError.
std::vector<ProgramFile> dataFilesOf(const Claim& program, const Parts& files,
                                     std::set<const HandedFile*>& used);

}  // namespace judge::intake
