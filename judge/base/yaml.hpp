#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/files.hpp"

namespace YAML {
class Node;
}

namespace judge::inline base {

/// A value in a YAML file that knows where it stands. Every mistake is an OperatorError that names the file,
/// the line and the cause. A missing key and an empty value are both absent, and read as an empty map or
/// list.
class Yaml {
 public:
  /// Refuses repeated keys, files over 4 MiB, and over 64 levels, 200,000 keys and values or 8 MiB of text
  /// once aliases are expanded. `encoding` is the stated one, or empty; a file may also state its own under
  /// that key. Comments may be in any encoding.
  static Yaml load(const fs::path& file, const std::string& encoding = "");
  static Yaml parse(std::string_view bytes, const std::string& fileName, const std::string& encoding = "");

  explicit operator bool() const;
  bool isMap() const;
  bool isList() const;
  bool isScalar() const;

  Yaml operator[](const std::string& key) const;
  std::vector<std::pair<std::string, Yaml>> entries() const;
  std::vector<Yaml> items() const;

  std::string text() const;
  std::string textOr(const std::string& ifAbsent) const { return *this ? text() : ifAbsent; }
  double number() const;
  double positiveNumber() const;
  bool flag() const;
  bool flagOr(bool ifAbsent) const { return *this ? flag() : ifAbsent; }
  /// A list of scalars; a single scalar is a list of one.
  std::vector<std::string> texts() const;
  /// The words of all of those.
  std::vector<std::string> words() const;
  /// The text in lower case, which must be one of `choices`.
  std::string choice(const std::vector<std::string>& choices) const;

  /// One message for each key of this map that is not in `known`, with the nearest known key.
  std::vector<std::string> unknownKeys(const std::vector<std::string>& known) const;
  void requireKnownKeys(const std::vector<std::string>& known) const;

  /// This value as a YAML document.
  std::string dump() const;

  /// "file:line".
  std::string where() const;
  [[noreturn]] void fail(std::string_view cause) const;
  template <class First, class... Rest>
  [[noreturn]] void fail(fmt::format_string<const First&, const Rest&...> cause, const First& first,
                         const Rest&... rest) const {
    fail(fmt::format(cause, first, rest...));
  }

 private:
  struct Budget;

  Yaml(const YAML::Node& node, std::string file, std::string_view key, int line);
  void checkShape(int depth, Budget& budget) const;

  std::shared_ptr<const YAML::Node> node_;
  std::string file_;
  std::string key_;
  int line_;
};

}  // namespace judge::inline base
