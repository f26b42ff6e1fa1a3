#pragma once

#include <string>
#include <string_view>

#include "base/files.hpp"

namespace judge::inline base {

/// SHA-256 and SHA-512, in hexadecimal.
std::string sha256(std::string_view bytes);
std::string sha512(std::string_view bytes);

/// Streams the file.
std::string sha256OfFile(const fs::path& file);

/// Hashes a list of fields. Each has a tag and a length, so that different lists never give the same bytes.
class FieldHasher {
 public:
  FieldHasher& add(std::string_view tag, std::string_view value);
  FieldHasher& add(std::string_view tag, double value);
  std::string finish() const { return sha256(fields_); }

 private:
  std::string fields_;
};

}  // namespace judge::inline base
