#pragma once

#include <memory>

#include "base/files.hpp"

struct archive;

namespace judge::inline base {

/// Writes a zip with UTF-8 names. Equal entries give equal bytes. A failure is a JudgeError.
class ZipWriter {
 public:
  explicit ZipWriter(fs::path file);

  void add(const std::string& name, std::string_view bytes, bool isExecutable = false);
  void close();

 private:
  void check(bool succeeded) const;

  fs::path file_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace judge::inline base
