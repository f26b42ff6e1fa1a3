#include "base/encoding.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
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
constexpr int kDetectorIsSure = 50;

bool isBeyondAscii(char byte) {
  return static_cast<unsigned char>(byte) >= 0x80;
}

icu::UnicodeString toUnicode(std::string_view bytes, const std::string& encoding) {
  return {bytes.data(), static_cast<std::int32_t>(bytes.size()), encoding.c_str()};
}

std::string toUtf8(const icu::UnicodeString& unicode) {
  std::string text;
  return unicode.toUTF8String(text);
}

/// Empty unless ICU is sure.
std::string detectedEncoding(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), std::min(bytes.size(), kDetectorSampleBytes), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.getAlias(), &status);
  if (match == nullptr || ucsdet_getConfidence(match, &status) < kDetectorIsSure) return "";
  return ucsdet_getName(match, &status);
}

bool readsAsTextIn(std::string_view bytes, const std::string& encoding) {
  const icu::UnicodeString text = toUnicode(bytes, encoding);
  return std::all_of(text.getBuffer(), text.getBuffer() + text.length(), [](char16_t c) {
    return c != 0xfffd && (U16_IS_SURROGATE(c) || u_isgraph(c) || u_isWhitespace(c)) &&
           u_charType(c) != U_PRIVATE_USE_CHAR;
  });
}

/// Whether the byte at `at` has a neighbour beyond ASCII, other than as two accented letters inside a word.
bool isHalfOfPair(const std::string& word, std::size_t at) {
  const std::size_t first = at > 0 && isBeyondAscii(word[at - 1]) ? at - 1 : at;
  const auto isAccented = [&](std::size_t i) { return static_cast<unsigned char>(word[i]) >= 0xdf; };
  const auto isLetter = [&](std::size_t i) {
    return i < word.size() && (word[i] | ' ') >= 'a' && (word[i] | ' ') <= 'z';
  };
  const bool isLatin =
      isAccented(first) && isAccented(first + 1) && isLetter(first - 1) && isLetter(first + 2);
  return isBeyondAscii(word[first + 1]) && !isLatin;
}

/// ICU's detector is made for prose. Given a program with one short comment it answers Latin-1, and a Chinese
/// character that ends in the byte of `\` would then swallow the next line.
std::string likeliestEncoding(std::string_view bytes) {
  std::string words;
  std::size_t loneBytes = 0;
  std::size_t pairedBytes = 0;
  for (const std::string& word : splitWords(bytes.substr(0, 16 * kDetectorSampleBytes))) {
    if (std::any_of(word.begin(), word.end(), isBeyondAscii)) words += word + ' ';
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (isBeyondAscii(word[i])) ++(isHalfOfPair(word, i) ? pairedBytes : loneBytes);
    }
  }
  if (pairedBytes > loneBytes) {
    std::string detected = detectedEncoding(words);
    if (!detected.empty() && detected != "ISO-8859-1" && readsAsTextIn(words, detected)) return detected;
    if (!readsAsTextIn(words, "GB2312") && readsAsTextIn(words, "Big5")) return "Big5";
    if (readsAsTextIn(words, "GB18030")) return "GB18030";
  }
  return "windows-1252";
}

}  // namespace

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
    const std::string wide = detectedEncoding(bytes);
    if (wide.starts_with("UTF-")) return {.name = wide};
  }
  if (isUtf8(bytes)) return {};
  return {.name = stated.empty() ? likeliestEncoding(bytes) : stated};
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

std::string savedText(std::string_view bytes, const std::string& stated) {
  std::string text = withLineFeeds(decodeText(bytes, encodingOf(bytes, stated)));
  if (text.ends_with('\x1a')) text.pop_back();
  return text;
}

std::string foldedText(std::string_view text) {
  if (std::none_of(text.begin(), text.end(), isBeyondAscii)) return lowerAscii(text);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (U_FAILURE(status)) throw JudgeError("ICU has no case tables: {}", u_errorName(status));
  return toUtf8(normalizer->normalize(toUnicode(text, "UTF-8"), status));
}

}  // namespace judge::inline base
