#pragma once

#include "build/program.hpp"

namespace judge::build {

/// Gives each Java file the name of its public class. Returns the old names by the new.
std::map<std::string, std::string> nameJavaFilesAfterClasses(SourceFiles& files);

/// The class or the file that starts a built program; empty if there is none. Throws JudgeError if several
/// could.
std::string mainClassOf(const BuildRequest& request, const job::Blobs& built);
std::string mainFileOf(const BuildRequest& request);

}  // namespace judge::build
