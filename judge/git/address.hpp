#pragma once

#include <functional>
#include <optional>

#include "base/files.hpp"

namespace judge::git {

/// The text without the user names, passwords and queries of the addresses in it.
std::string withoutSecrets(const std::string& text);

struct Address {
  std::string text;  ///< It may hold a password, so only git gets it.
  fs::path path;     ///< If it is on this machine.
  fs::path base;     ///< The folder above `path` that is the teacher's, and not the student's.

  std::string shown() const { return withoutSecrets(text); }
};

/// The `git` of an assignment file. A mistake is an OperatorError with only the cause.
class AddressPattern {
 public:
  /// A relative path starts at `folder`.
  AddressPattern(std::string text, const fs::path& folder);

  /// The names in braces.
  std::vector<std::string> columns() const;
  /// A cell that could be more than a part of one name is refused.
  Address filled(const std::function<std::string(const std::string& column)>& cellOf) const;

 private:
  std::string text_;
  bool isLocal_ = false;
  fs::path folder_;
};

}  // namespace judge::git
