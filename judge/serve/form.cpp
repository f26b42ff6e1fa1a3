#include "serve/form.hpp"

#include <uriparser/Uri.h>

#include <algorithm>
#include <boost/beast/http/rfc7230.hpp>

#include "base/text.hpp"

namespace judge::serve {
namespace {

constexpr std::size_t kMaxFormFields = 600;

void requireDecodable(bool holds) {
  if (!holds) throw HttpError(400, "the request cannot be decoded");
}

/// Takes what comes before the first `separator` out of `text`, and the separator too.
std::string_view takeUntil(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + separator.size()));
  return taken;
}

std::string percentDecoded(std::string_view encoded, bool plusIsSpace) {
  std::string text(encoded);
  const char* end = uriUnescapeInPlaceExA(text.data(), plusIsSpace ? URI_TRUE : URI_FALSE, URI_BR_DONT_TOUCH);
  text.resize(end - text.data());
  // The library passes over a broken escape, and stops at a null byte.
  requireDecodable(text.size() + 2 * std::ranges::count(encoded, '%') == encoded.size());
  return text;
}

/// Of a header such as `form-data; name="code"`.
std::optional<std::string> headerParameter(std::string_view header, std::string_view wanted) {
  header.remove_prefix(std::min(header.size(), header.find(';')));
  for (const auto& [name, value] : boost::beast::http::param_list({header.data(), header.size()})) {
    if (lowerAscii({name.data(), name.size()}) == wanted) return std::string(value);
  }
  return std::nullopt;
}

void readEncodedFields(std::string_view text, Form& form) {
  while (!text.empty()) {
    std::string_view value = takeUntil(text, "&");
    const std::string_view name = takeUntil(value, "=");
    form.fields.emplace(percentDecoded(name, true), percentDecoded(value, true));
    requireDecodable(form.fields.size() <= kMaxFormFields);
  }
}

void readFormPart(std::string_view part, Form& form) {
  requireDecodable(part.find("\r\n\r\n") != std::string_view::npos);
  std::string_view disposition;
  for (std::string_view headers = takeUntil(part, "\r\n\r\n"); !headers.empty();) {
    std::string_view value = takeUntil(headers, "\r\n");
    if (lowerAscii(takeUntil(value, ":")) == "content-disposition") disposition = value;
  }
  const std::optional<std::string> name = headerParameter(disposition, "name");
  const std::optional<std::string> file = headerParameter(disposition, "filename");
  // A file whose name cannot be read must not pass for a field.
  requireDecodable(name && (file || disposition.find("filename=") == std::string_view::npos));
  if (!file) form.fields.emplace(*name, part);
  // A browser sends a file with no name where none was chosen.
  if (file && !file->empty()) form.uploads.push_back({*file, std::string(part)});
  requireDecodable(form.fields.size() + form.uploads.size() <= kMaxFormFields);
}

void readMultipart(const std::string& body, const std::string& boundary, Form& form) {
  constexpr std::size_t kLongestBoundary = 70;  // RFC 2046. It also bounds the cost of searching.
  requireDecodable(!boundary.empty() && boundary.size() <= kLongestBoundary);
  const std::string delimiter = "\r\n--" + boundary;
  const std::string whole = "\r\n" + body;
  std::string_view rest = whole;
  takeUntil(rest, delimiter);
  // A body that is cut short ends in an empty part, which is refused.
  while (!rest.starts_with("--")) readFormPart(takeUntil(rest, delimiter), form);
}

}  // namespace

Form::Form(const HttpRequest& request, bool withBody) {
  std::string_view query = request.target;
  for (std::string_view rest = takeUntil(query, "?"); !rest.empty();) {
    if (const auto segment = takeUntil(rest, "/"); !segment.empty())
      path.push_back(percentDecoded(segment, false));
  }
  readEncodedFields(query, *this);
  // Other sites of the domain set cookies too, so no quote or stray byte may reach past its semicolon.
  const std::string sent = request.header("cookie");
  for (std::string_view rest = sent; !rest.empty();) {
    std::string_view value = takeUntil(rest, ";");
    const std::string_view name = takeUntil(value, "=");
    cookies.emplace(trimmed(name), trimmed(value));
  }
  if (!withBody) return;
  const std::string type = request.header("content-type");
  if (lowerAscii(type).starts_with("multipart/form-data")) {
    readMultipart(request.body, headerParameter(type, "boundary").value_or(""), *this);
  } else {
    readEncodedFields(request.body, *this);
  }
}

std::string urlPart(const std::string& text) {
  std::string encoded(3 * text.size() + 1, '\0');
  encoded.resize(uriEscapeA(text.c_str(), encoded.data(), URI_FALSE, URI_FALSE) - encoded.data());
  return encoded;
}

}  // namespace judge::serve
