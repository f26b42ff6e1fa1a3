#include "base/encoding.hpp"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::inline base {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::size_t kDetectorSampleBytes = 1 << 16;
/// Only the encodings of several bytes reach it. The detector scores the others by language, and so gives
/// Latin-1 up to 98 for any English text, whatever its other letters.
constexpr int kDetectorIsSure = 100;
/// Zero bytes leave no other reading, and a short text in UTF-16 scores no more.
constexpr int kDetectorIsSureOfUtf16 = 50;
/// Added to a byte, it stands for that byte in a name: U+EF80 to U+EFFF.
constexpr UChar32 kUndecodedBytes = 0xef00;

icu::UnicodeString toUnicode(std::string_view bytes, const std::string& encoding) {
  return {bytes.data(), static_cast<std::int32_t>(bytes.size()), encoding.c_str()};
}

std::string toUtf8(const icu::UnicodeString& unicode) {
  std::string text;
  return unicode.toUTF8String(text);
}

/// Empty unless ICU is that sure.
std::string detectedEncoding(std::string_view bytes, int confidence) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), std::min(bytes.size(), kDetectorSampleBytes), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  if (match == nullptr || ucsdet_getConfidence(match, &status) < confidence) return "";
  return ucsdet_getName(match, &status);
}

}  // namespace

bool isAscii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; });
}

bool isUtf8(std::string_view bytes) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  UChar32 c = 0;
  for (std::size_t next = 0; next < bytes.size() && c >= 0;) U8_NEXT(data, next, bytes.size(), c);
  return c >= 0;
}

bool isKnownEncoding(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  return !name.empty() && icu::LocalUConverterPointer(ucnv_open(name.c_str(), &status)).isValid();
}

Encoding encodingOf(std::string_view bytes, const std::string& stated) {
  if (bytes.empty()) return {};
  UErrorCode status = U_ZERO_ERROR;
  const char* marked =
      ucnv_detectUnicodeSignature(bytes.data(), std::min<int>(bytes.size(), 4), nullptr, &status);
  if (marked != nullptr) return {.name = marked, .bom = true};
  if (bytes.find('\0') != std::string_view::npos) {
    const std::string wide = detectedEncoding(bytes, kDetectorIsSureOfUtf16);
    if (wide.starts_with("UTF-")) return {.name = wide};
  }
  if (isUtf8(bytes)) return {};
  const std::string name = stated.empty() ? detectedEncoding(bytes, kDetectorIsSure) : stated;
  return {.name = name.empty() ? "US-ASCII" : name, .isSure = !name.empty()};
}

std::string decodeText(std::string_view bytes, const Encoding& encoding) {
  const bool isDecoded = encoding.name == "UTF-8" && isUtf8(bytes);
  std::string text = isDecoded ? std::string(bytes) : toUtf8(toUnicode(bytes, encoding.name));
  while (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

std::string encodeText(std::string_view text, const Encoding& encoding) {
  std::string marked = std::string(encoding.bom ? kByteOrderMark : "").append(text);
  if (encoding.name == "UTF-8") return marked;
  const icu::UnicodeString unicode = icu::UnicodeString::fromUTF8(marked);
  std::string bytes(unicode.extract(0, unicode.length(), nullptr, 0, encoding.name.c_str()), '\0');
  unicode.extract(0, unicode.length(), bytes.data(), bytes.size(), encoding.name.c_str());
  return bytes;
}

std::string withLineFeeds(std::string text) {
  if (text.find('\n') == std::string::npos) std::replace(text.begin(), text.end(), '\r', '\n');
  if (text.find('\r') == std::string::npos) return text;
  std::string lines;
  for (const char c : text) {
    while (c == '\n' && lines.ends_with('\r')) lines.pop_back();
    lines += c;
  }
  return lines;
}

std::string savedText(std::string_view bytes, const std::string& stated, const std::string& file) {
  const Encoding encoding = encodingOf(bytes, stated);
  if (!encoding.isSure) throw OperatorError("{}: {}", file, kUnknownEncoding);
  return lossyText(bytes, encoding.name);
}

std::string lossyText(std::string_view bytes, const std::string& stated) {
  std::string text = withLineFeeds(decodeText(bytes, encodingOf(bytes, stated)));
  if (text.ends_with('\x1a')) text.pop_back();
  return text;
}

std::string decodeName(const std::string& bytes, const Encoding& encoding) {
  if (isUtf8(bytes)) return bytes;
  if (std::string name = decodeText(bytes, encoding); !contains(name, "\uFFFD")) return name;
  icu::UnicodeString name;
  for (const unsigned char byte : bytes) name.append(byte < 0x80 ? byte : kUndecodedBytes + byte);
  return toUtf8(name);
}

bool isUndecodedName(std::string_view name) {
  return contains(name, "\xee\xbe") || contains(name, "\xee\xbf");
}

std::string foldedText(std::string_view text) {
  if (isAscii(text)) return lowerAscii(text);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (U_FAILURE(status)) throw JudgeError("ICU has no case tables: {}", u_errorName(status));
  return toUtf8(normalizer->normalize(toUnicode(text, "UTF-8"), status));
}

}  // namespace judge::inline base
