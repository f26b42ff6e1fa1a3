#include "lms/url.hpp"

#include <memory>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "lms/libcurl.hpp"

namespace judge::lms {
namespace {

std::string takenFromCurl(char* text) {
  const std::unique_ptr<char, decltype(&curl_free)> owner(text, Libcurl::get().free);
  return text == nullptr ? "" : text;
}

}  // namespace

Url::Url(const std::string& text) {
  static const Pattern loopback(R"(\A(?:localhost|127(?:\.[0-9]{1,3}){3}|\[::1\])\z)");
  const Libcurl& curl = Libcurl::get();
  const std::unique_ptr<CURLU, decltype(curl.urlCleanup)> url(curl.url(), curl.urlCleanup);
  const auto part = [&](CURLUPart which) {
    char* found = nullptr;
    curl.urlGet(url.get(), which, &found, CURLU_NO_DEFAULT_PORT);
    return takenFromCurl(found);
  };
  // Only the host is ever named, since the rest may hold a secret.
  const bool isRead =
      text.find('\0') == std::string::npos &&
      curl.urlSet(url.get(), CURLUPART_URL, replaced(text, " ", "%20").c_str(), 0) == CURLUE_OK;
  const std::string scheme = part(CURLUPART_SCHEME);
  const std::string host = lowerAscii(part(CURLUPART_HOST));
  if (!isRead || (scheme != "https" && scheme != "http"))
    throw OperatorError("expected an address that starts with https://");
  if (!part(CURLUPART_USER).empty() || !part(CURLUPART_PASSWORD).empty())
    throw OperatorError("the address of {} must not hold a user or a password", host);
  isLoopback = loopback.find(host).has_value();
  if (scheme == "http" && !isLoopback) throw OperatorError("http://{} is not encrypted; use https://", host);
  const std::string port = part(CURLUPART_PORT);
  origin = scheme + "://" + host + (port.empty() ? "" : ":" + port);
  path = part(CURLUPART_PATH);
  query = part(CURLUPART_QUERY);
}

std::string urlEscaped(const std::string& text) {
  return takenFromCurl(Libcurl::get().easyEscape(nullptr, text.c_str(), static_cast<int>(text.size())));
}

std::string encodedFields(const Fields& fields) {
  std::string encoded;
  for (const auto& [name, value] : fields)
    encoded += (encoded.empty() ? "" : "&") + urlEscaped(name) + "=" + urlEscaped(value);
  return encoded;
}

}  // namespace judge::lms
