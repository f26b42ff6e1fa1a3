#pragma once

#include <atomic>
#include <fstream>

#include "base/files.hpp"

// How reports that are larger than memory get written.

namespace judge::report {

/// Parks the pieces of reports on disk, from when a verdict arrives until their order is known. Thread-safe.
class Spool {
 public:
  struct Piece {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  /// Uses a file with no name in `folder`, since the temporary folder may itself be memory.
  explicit Spool(const fs::path& folder);

  Piece put(std::string_view bytes);
  std::string get(Piece piece) const;

 private:
  fs::path folder_;
  UniqueFd file_;
  std::atomic<std::uint64_t> size_ = 0;
};

/// A file that is written in parts and appears, whole, on commit().
class StreamedFile {
 public:
  explicit StreamedFile(fs::path file);
  ~StreamedFile();

  void write(std::string_view bytes) { stream_ << bytes; }
  void commit();

 private:
  fs::path file_;
  fs::path temporary_;
  std::ofstream stream_;
};

}  // namespace judge::report
