#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/files.hpp"

namespace judge::job {

/// Bytes that never change, known by their SHA-256: in memory when small, else in a file. Cheap to copy.
class Blob {
 public:
  Blob() : Blob(std::string()) {}
  explicit Blob(std::string bytes);

  /// The content of someone else's file. If that changes, copying it throws JudgeError.
  static Blob ofFile(const fs::path& file);
  /// Takes over a file at a temporaryPath(), and removes it with the last copy.
  static Blob adopt(const fs::path& file);

  const std::string& hash() const { return content_->hash; }
  std::int64_t size() const { return content_->size; }
  /// Empty when the content is in memory.
  const fs::path& file() const { return content_->file; }
  /// Empty when the content is in a file.
  std::string_view bytesInMemory() const { return content_->bytes; }

  /// At most the first `maxBytes`.
  std::string text(std::size_t maxBytes = std::string::npos) const;

  /// Makes a new executable file at `path`, for reading only: it may share its storage with ours.
  void shareAs(const fs::path& path) const;
  /// Makes or replaces an ordinary file at `path`, atomically.
  void saveAs(const fs::path& path) const;

  bool operator==(const Blob& other) const { return hash() == other.hash(); }

 private:
  struct Content {
    std::string hash;
    std::int64_t size = 0;
    std::string bytes;
    fs::path file;
    bool owned = false;
    std::string stamp;  ///< Differs once the file has changed; empty if that is not sure.
    ~Content();
  };

  Blob(const fs::path& file, bool owned);
  void copyTo(const fs::path& path) const;

  std::shared_ptr<const Content> content_;
};

/// A hard link where the file system allows one, else a copy. False if neither works.
bool linkOrCopy(const fs::path& from, const fs::path& to);

}  // namespace judge::job
