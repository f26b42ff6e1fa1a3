#pragma once

#include <string>
#include <string_view>

namespace judge::inline base {

/// How text is stored as bytes.
struct Encoding {
  std::string name = "UTF-8";  ///< Any name that ICU knows.
  bool bom = false;
  bool isSure = true;  ///< If not, it is ASCII, and every other byte is unknown.
};

/// What to tell the operator after the name of a file whose encoding is not sure.
constexpr std::string_view kUnknownEncoding =
    "is not Unicode, and its encoding is not sure; save it as UTF-8, or state it in judge.yaml, as in "
    "'encoding: windows-1252' or 'encoding: GBK'";

bool isAscii(std::string_view bytes);
bool isUtf8(std::string_view bytes);
bool isKnownEncoding(const std::string& name);

/// What a byte order mark says; else UTF-8 if the bytes are that; else `stated` if it is not empty; else what
/// ICU's detector says.
Encoding encodingOf(std::string_view bytes, const std::string& stated = "");

/// Valid UTF-8 with no byte order mark. What the encoding does not allow becomes U+FFFD.
std::string decodeText(std::string_view bytes, const Encoding& encoding);

/// The reverse of decodeText.
std::string encodeText(std::string_view text, const Encoding& encoding);

/// CRLF becomes LF, and so does CR in a text that has no LF.
std::string withLineFeeds(std::string text);

/// A file that a person saved, as text: decoded as encodingOf says, with LF line ends, and without the Ctrl-Z
/// that ends a file under DOS. An encoding that is not sure is an OperatorError that names `file`.
std::string savedText(std::string_view bytes, const std::string& stated, const std::string& file);

/// The same with U+FFFD for the error, for text on which no mark or name depends.
std::string lossyText(std::string_view bytes, const std::string& stated);

/// A file's name as UTF-8. If it is neither that nor in `encoding`, each byte beyond ASCII becomes a private
/// character of its own, so that the name equals no other. isUndecodedName knows such a name, or a part of
/// it.
std::string decodeName(const std::string& bytes, const Encoding& encoding);
bool isUndecodedName(std::string_view name);

/// UTF-8 text in a form for comparing: without letter case, and with one spelling for composed and
/// full-width characters.
std::string foldedText(std::string_view text);

}  // namespace judge::inline base
