#pragma once

#include "intake/claims.hpp"

// A project's tree on its way from the disk, through the store, to the build. The store has only names and
// bytes, so a folder, a link and a file that is left out each pass as a name that ends in a slash.

namespace judge::intake {

/// All that the build of `project` gets, with its start first. `files` are those of its attempt, with the
/// hidden ones. What it takes is added to `used`.
std::vector<ProgramFile> treeOf(const Claim& project, const Parts& files, const std::string& problem,
                                const SubmissionSpec& spec, std::set<const HandedFile*>& used);

/// Whether it is a file that a compiler or a linker made.
bool isBuildProduct(const HandedFile& file);

/// Whether a project's file is read as text, is shown with the result and counts towards the limit on code.
bool isProjectCode(const std::string& name, const SubmissionSpec& spec);

/// One entry of treeOf() that is no code, as it is stored.
SourceFile storedEntryOf(const ProgramFile& entry);

/// Takes all that is no code out of the stored `files`.
ProjectTree takeTree(SourceFiles& files, const SubmissionSpec& spec);

}  // namespace judge::intake
