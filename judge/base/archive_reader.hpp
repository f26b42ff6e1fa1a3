#pragma once

#include <clocale>
#include <memory>
#include <string>

#include "base/files.hpp"

struct archive;
struct archive_entry;

namespace judge::inline base {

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
  /// libarchive converts names into the thread's locale, and loses those that it cannot hold.
  class Utf8Locale {
   public:
    Utf8Locale();
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale() { uselocale(previous_); }

   private:
    locale_t previous_;
  };

  [[noreturn]] void fail() const;

  Utf8Locale locale_;
  fs::path file_;
  UniqueFd fd_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace judge::inline base
