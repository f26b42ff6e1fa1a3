#pragma once

#include <pugixml.hpp>

#include "base/error.hpp"
#include "base/files.hpp"

namespace judge::package {

/// An XML file that can say where its elements stand.
class XmlFile {
 public:
  /// One whose elements take over 32 MiB, without their text, is an OperatorError.
  XmlFile(const fs::path& file, std::size_t maxBytes, const std::string& encoding);
  /// The same for UTF-8 text that is in no file. Messages call it `name`.
  XmlFile(fs::path name, std::string text);

  pugi::xml_node root() const { return document_.document_element(); }
  /// "file:line".
  std::string where(pugi::xml_node node) const { return whereIs(node.offset_debug()); }
  template <class... Args>
  [[noreturn]] void fail(pugi::xml_node node, fmt::format_string<Args...> cause, Args&&... args) const {
    throw OperatorError("{}: {}", where(node), fmt::format(cause, std::forward<Args>(args)...));
  }

 private:
  std::string whereIs(std::ptrdiff_t offset) const;

  fs::path file_;
  std::string text_;
  pugi::xml_document document_;
  /// The place that was last asked for, so that a walk through the file counts each line once.
  mutable std::ptrdiff_t offset_ = 0;
  mutable std::ptrdiff_t line_ = 1;
};

}  // namespace judge::package
