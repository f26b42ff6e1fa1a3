#pragma once

#include <string>
#include <vector>

namespace judge::lms {

using Fields = std::vector<std::pair<std::string, std::string>>;

/// A web address, as libcurl reads it, so that what we check is what it connects to.
struct Url {
  /// An OperatorError unless it is HTTPS, or HTTP on this machine, and has no password.
  explicit Url(const std::string& text);

  std::string origin;  ///< "https://moodle.example.org", with the port unless it is the usual one.
  std::string path;    ///< Still escaped, like the query.
  std::string query;
  bool isLoopback = false;

  std::string text() const { return origin + path + (query.empty() ? "" : "?" + query); }
};

/// As one name or value in a query.
std::string urlEscaped(const std::string& text);

/// As a query or the body of a form.
std::string encodedFields(const Fields& fields);

}  // namespace judge::lms
