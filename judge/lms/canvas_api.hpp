#pragma once

#include <nlohmann/json.hpp>

#include "lms/site.hpp"

namespace judge::lms {

/// Canvas's REST API: its requests, pages, errors and files. Paths start after "/api/v1".
class CanvasApi {
 public:
  using Json = nlohmann::json;
  using Reader = std::function<void(const Json&)>;

  CanvasApi(std::string root, HttpClient& client);

  HttpRequest request(const std::string& method, const std::string& path, Fields fields = {}) const;
  /// Gives any reply but one that refuses the token or redirects.
  HttpReply send(const HttpRequest& request);
  /// For what nothing works without: a right that the token's owner lacks is an OperatorError.
  void requireAccess(const HttpReply& reply) const;
  /// A refusal is a SiteError with Canvas's words, and so is JSON in which `reader` misses something.
  void read(const HttpReply& reply, const Reader& reader = {}) const;

  /// Gives `reader` each row of a list once, and holds one page at a time. Rows have an "id".
  void list(const std::string& path, Fields fields, const Reader& reader);

  /// Takes the three steps of an upload, and returns the file's id.
  std::string upload(const std::string& path, HttpRequest::Upload file);
  /// Returns the bytes, unless they go to a file.
  std::string download(const SiteFile& file, const fs::path& to = {});
  SiteFile fileIn(const Json& attachment) const;

  /// Canvas's own words for a refusal.
  std::string causeOf(const HttpReply& reply) const;
  std::string quoted(std::string_view text) const { return client_.quoted(text); }

  // Canvas leaves out, or sets to null, what does not apply. Each of these then gives nothing.
  static std::string idIn(const Json& object, const char* key);
  static std::string textIn(const Json& object, const char* key);
  static bool flagIn(const Json& object, const char* key);
  static std::optional<double> numberIn(const Json& object, const char* key);
  static std::optional<std::int64_t> timeIn(const Json& object, const char* key);
  static const Json::array_t& listIn(const Json& object, const char* key);

 private:
  std::string nextPageOf(const HttpReply& reply) const;

  std::string root_;
  HttpClient& client_;
};

}  // namespace judge::lms
