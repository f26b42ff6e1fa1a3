#pragma once

#include <algorithm>
#include <pugixml.hpp>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/files.hpp"

namespace judge::package {

/// An XML file that can say where its elements stand.
class XmlFile {
 public:
  XmlFile(fs::path file, std::size_t maxBytes, const std::string& encoding)
      : file_(std::move(file)), text_(savedText(readFile(file_, maxBytes), encoding)) {
    const pugi::xml_parse_result parsed = document_.load_buffer(
        text_.data(), text_.size(), pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
    if (!parsed) throw OperatorError("{}: not valid XML: {}", whereIs(parsed.offset), parsed.description());
  }

  pugi::xml_node root() const { return document_.document_element(); }
  /// "file:line".
  std::string where(pugi::xml_node node) const { return whereIs(node.offset_debug()); }
  [[noreturn]] void fail(pugi::xml_node node, std::string_view cause) const {
    throw OperatorError("{}: {}", where(node), cause);
  }

 private:
  std::string whereIs(std::ptrdiff_t offset) const {
    const auto end = text_.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text_));
    return fmt::format("{}:{}", file_.string(), std::count(text_.begin(), end, '\n') + 1);
  }

  fs::path file_;
  std::string text_;
  pugi::xml_document document_;
};

}  // namespace judge::package
