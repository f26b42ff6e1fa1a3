#pragma once

#include "base/files.hpp"

namespace judge::package {

/// Hidden files, and what editors, archivers and interpreters leave behind.
bool isClutter(const fs::path& path);
std::vector<fs::path> entriesWithoutClutter(const fs::path& folder);

/// Whether the format allows a file or a folder to have this name.
bool isPackageName(std::string_view name);

/// The files under a folder, in order, with links followed and without clutter.
std::vector<fs::path> filesUnder(const fs::path& folder);

/// The same with its dot files and its empty folders, but still without version control and editors' caches.
std::vector<fs::path> wholeTreeOf(const fs::path& folder);

/// An OperatorError if `folder` is a link to a folder on its own path.
void refuseLinkLoop(const fs::path& folder);

/// Whether a pattern with `*` and `{a,b}` matches a relative path or a folder above it.
bool matchesGlob(const std::string& pattern, const std::string& path);

/// The same for the path itself only.
bool matchesGlobExactly(const std::string& pattern, const std::string& path);

}  // namespace judge::package
