#pragma once

#include <string>
#include <vector>

#include "base/files.hpp"

namespace judge::intake {

enum class FileKind {
  Source,
  Header,
  Project,  ///< Made by an editor or a build, and worth a word only if the source is missing.
  Other
};

/// Whether this name is that of a hidden file, or of a cache that no student means to hand in.
bool isClutter(const std::string& name);

/// Whether a folder of this name is a part of one project, and so is not a student's.
bool isProjectPart(const std::string& name);

bool isSourceName(const std::string& name, const std::vector<std::string>& sourceExtensions);

/// Notepad's "sum.cpp.txt" is "sum.cpp".
std::string sourceName(const std::string& name, const std::vector<std::string>& sourceExtensions);

FileKind kindOfFile(const std::string& name, const std::vector<std::string>& sourceExtensions);

}  // namespace judge::intake
