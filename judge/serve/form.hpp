#pragma once

#include "serve/http.hpp"

namespace judge::serve {

/// The decoded parts of a request. One that cannot be decoded is a HttpError.
struct Form {
  /// Reads the path, the query and the cookies; with `withBody` also a form that was posted.
  explicit Form(const HttpRequest& request, bool withBody = false);

  /// A field of the query or of the form; empty if there is none.
  std::string operator[](const std::string& name) const {
    return fields.contains(name) ? fields.at(name) : "";
  }

  std::vector<std::string> path;
  std::map<std::string, std::string> fields;
  std::map<std::string, std::string> cookies;
  SourceFiles uploads;
};

/// Text as one part of a path, or one value of a query.
std::string urlPart(const std::string& text);

}  // namespace judge::serve
