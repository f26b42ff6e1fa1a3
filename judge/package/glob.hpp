#pragma once

#include <string>

namespace judge::package {

/// Whether a pattern with `*` and `{a,b}` matches a relative path or a folder above it.
bool matchesGlob(const std::string& pattern, const std::string& path);

/// The same for the path itself only.
bool matchesGlobExactly(const std::string& pattern, const std::string& path);

}  // namespace judge::package
