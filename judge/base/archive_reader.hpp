#pragma once

#include <clocale>
#include <memory>
#include <string>

#include "base/files.hpp"

struct archive;
struct archive_entry;

namespace judge::inline base {

/// libarchive converts names by the thread's locale. It loses those that the locale cannot hold, and marks a
/// name as UTF-8 only if the locale is that. So this makes it UTF-8 while it lives.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    restorePrevious_.reset(uselocale(utf8));
  }

 private:
  std::unique_ptr<std::remove_pointer_t<locale_t>, locale_t (*)(locale_t)> restorePrevious_{nullptr,
                                                                                            uselocale};
};

/// Walks through an archive with libarchive. One that cannot be read on is an OperatorError that names it.
class ArchiveReader {
 public:
  /// `encoding` is that of unmarked names; if it is empty they come as the bytes that they are.
  ArchiveReader(const fs::path& file, const std::string& encoding);

  /// Null at the end.
  archive_entry* next();

  /// The next part of the entry's content: 0 at its end, and negative if it is damaged.
  std::int64_t read(char* buffer, std::size_t capacity);

  std::string lastFault() const;

 private:
  [[noreturn]] void fail() const;

  Utf8Locale locale_;
  fs::path file_;
  UniqueFd fd_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace judge::inline base
