#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>

#include "base/source_file.hpp"
#include "base/units.hpp"

namespace judge::serve {

constexpr std::int64_t kMaxBodyBytes = 2 * kMiB;

struct HttpRequest {
  std::string method;
  std::string target;                          ///< The path and the query, as sent.
  std::map<std::string, std::string> headers;  ///< By name in lower case.
  std::string body;
  std::int64_t began = 0;  ///< When its first bytes came, in seconds since 1970.

  std::string header(const std::string& name) const { return headers.contains(name) ? headers.at(name) : ""; }
};

struct HttpResponse {
  int status = 200;
  std::string type = "text/html; charset=utf-8";
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
};

/// A request that is not served. Whoever sent it may read the message.
class HttpError : public std::runtime_error {
 public:
  HttpError(int httpStatus, const std::string& message) : std::runtime_error(message), status(httpStatus) {}

  int status;
};

/// What a server serves. Several threads call it at once, and whatever it throws is given to refuse().
class Site {
 public:
  virtual ~Site() = default;

  /// Sees a request before its body is read, and throws to keep it out. It must not block.
  virtual void admit(const HttpRequest& request) = 0;
  virtual HttpResponse answer(const HttpRequest& request) = 0;
  virtual HttpResponse refuse(const HttpRequest& request, const std::exception& error) = 0;
};

/// HTTP/1.1 within limits of size, time and connections. One thread waits for all clients, so a slow one
/// holds up nobody.
class HttpServer {
 public:
  /// `address` is HOST:PORT. One that cannot be listened on is an OperatorError.
  explicit HttpServer(const std::string& address);
  ~HttpServer();

  /// "http://HOST:PORT", with the port that was taken.
  std::string url() const;
  bool isOnLoopback() const;
  /// Serves until the process ends.
  void run(Site& site);

 private:
  struct State;
  class Connection;
  std::unique_ptr<State> state_;
};

std::int64_t secondsNow();

/// The same answer for what does not exist and for what the caller may not see.
[[noreturn]] void refuseAsMissing();

}  // namespace judge::serve
