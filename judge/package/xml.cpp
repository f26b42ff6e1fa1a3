#include "package/xml.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <mutex>
#include <utility>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/units.hpp"

namespace judge::package {
namespace {

constexpr std::int64_t kLargestXmlTree = 32 * kMiB;
constexpr std::int64_t kAnyXmlTree = std::numeric_limits<std::int64_t>::max();

/// An element of 4 bytes takes 64 in the tree, and pugixml has no limit of its own.
thread_local std::int64_t xmlBytesLeft = kAnyXmlTree;

void* allocateForXml(std::size_t bytes) {
  return (xmlBytesLeft -= static_cast<std::int64_t>(bytes)) < 0 ? nullptr : std::malloc(bytes);
}

std::string xmlTextOf(const fs::path& file, std::size_t maxBytes, const std::string& stated) {
  static const Pattern declaration(R"(\A<\?xml[^>]*encoding=["'](?![Uu][Tt][Ff])([-\w]+))");
  const auto own = declaration.find(readStart(file, kKiB));
  return savedText(readFile(file, maxBytes), own && isKnownEncoding(own->groups[1]) ? own->groups[1] : stated,
                   file);
}

}  // namespace

XmlFile::XmlFile(const fs::path& file, std::size_t maxBytes, const std::string& encoding)
    : XmlFile(file, xmlTextOf(file, maxBytes, encoding)) {}

XmlFile::XmlFile(fs::path name, std::string text) : file_(std::move(name)), text_(std::move(text)) {
  static std::once_flag once;
  std::call_once(once, pugi::set_memory_management_functions, allocateForXml, std::free);
  xmlBytesLeft = std::ssize(text_) + kLargestXmlTree;
  const pugi::xml_parse_result parsed = document_.load_buffer(
      text_.data(), text_.size(), pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8);
  if (std::exchange(xmlBytesLeft, kAnyXmlTree) < 0)
    throw OperatorError("{}: is over the limit of about 500,000 elements and texts; split it", file_);
  if (!parsed) throw OperatorError("{}: not valid XML: {}", whereIs(parsed.offset), parsed.description());
}

std::string XmlFile::whereIs(std::ptrdiff_t offset) const {
  offset = std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text_));
  const auto lines =
      std::count(text_.begin() + std::min(offset, offset_), text_.begin() + std::max(offset, offset_), '\n');
  line_ += offset < offset_ ? -lines : lines;
  offset_ = offset;
  return fmt::format("{}:{}", file_, line_);
}

}  // namespace judge::package
