#pragma once

#include "intake/claims.hpp"

namespace judge::intake {

/// The projects among the `files` of one attempt that may answer a problem with a build tool. Each is an
/// outermost folder with a build file. Where there is none, or the problem brings its own, it is the folder
/// of one of `programs`.
std::vector<Claim> projectsAmong(const std::vector<HandedFile>& files, const std::vector<Claim>& programs,
                                 const std::string& problem, const ProblemIndex& problems);

/// Whether a file belongs to the tree of a project that answers `problem`.
bool isInProject(const HandedFile& file, const Claim& project, const std::string& problem);

}  // namespace judge::intake
