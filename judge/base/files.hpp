#pragma once

#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "base/unique_fd.hpp"

namespace judge::inline base {

namespace fs = std::filesystem;

/// Opens a regular file. Anything else, a FIFO too, is an OperatorError and never blocks.
UniqueFd openForReading(const fs::path& file);

/// Reads the next part of an open file into `buffer`; 0 at its end.
std::size_t readSome(int fd, char* buffer, std::size_t capacity);

/// The bytes of a regular file. An unreadable one, or one over `maxBytes`, is an OperatorError.
std::string readFile(const fs::path& file, std::size_t maxBytes = std::numeric_limits<std::size_t>::max());

/// At most the first `bytes` of a regular file.
std::string readStart(const fs::path& file, std::size_t bytes);

/// Writes a file in place, making its folder if need be. For files that nobody else reads meanwhile.
void writeFile(const fs::path& file, std::string_view bytes);

/// Writes a file so that a reader, or a crash, sees the old content or the new and never a part.
void writeAtomically(const fs::path& file, std::string_view bytes);

/// A hidden name beside `file` that no other thread, process or machine uses, to rename from.
fs::path temporarySibling(const fs::path& file);

/// The entries of a folder, sorted by name. An unreadable folder is an OperatorError.
std::vector<fs::path> listFolder(const fs::path& folder);

/// The same, but none if there is no such folder.
std::vector<fs::path> listFolderIfAny(const fs::path& folder);

/// Unlike fs::exists, it counts a broken link.
bool entryExists(const fs::path& path);

/// Anything else is an OperatorError.
void requireNewOrEmptyFolder(const fs::path& folder);

/// Whether `path` is `folder` or lies under it, by their text alone.
bool isWithin(const fs::path& path, const fs::path& folder);

/// With the dot, or empty.
std::string extensionOf(const std::string& name);
std::string stemOf(const std::string& name);
std::string lowerExtension(const fs::path& file);

}  // namespace judge::inline base
