#pragma once

#include <string>
#include <string_view>

namespace judge::inline base {

/// How text is stored as bytes.
struct Encoding {
  std::string name = "UTF-8";  ///< Any name that ICU knows.
  bool bom = false;
};

bool isUtf8(std::string_view bytes);
bool isKnownEncoding(const std::string& name);

/// What a byte order mark says; else UTF-8 if the bytes are that; else `stated` if it is not empty; else the
/// likeliest encoding.
Encoding encodingOf(std::string_view bytes, const std::string& stated = "");

/// Valid UTF-8 with no byte order mark. What the encoding does not allow becomes U+FFFD.
std::string decodeText(std::string_view bytes, const Encoding& encoding);
inline std::string decodeText(std::string_view bytes) {
  return decodeText(bytes, encodingOf(bytes));
}

/// The reverse of decodeText.
std::string encodeText(std::string_view text, const Encoding& encoding);

/// CRLF becomes LF, and so does CR in a text that has no LF.
std::string withLineFeeds(std::string text);

/// A file that a person saved, as text: decoded as encodingOf says, with LF line ends, and without the Ctrl-Z
/// that ends a file under DOS. Every reader of such files comes through here.
std::string savedText(std::string_view bytes, const std::string& stated);

/// UTF-8 text in a form for comparing: without letter case, and with one spelling for composed and
/// full-width characters.
std::string foldedText(std::string_view text);

}  // namespace judge::inline base
