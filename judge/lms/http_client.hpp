#pragma once

#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/units.hpp"
#include "lms/url.hpp"

namespace judge::lms {

/// The site could not do one thing. Others may still work.
class SiteError : public JudgeError {
 public:
  using JudgeError::JudgeError;
};

/// The site has failed several requests in a row, so there is no use in going on.
class SiteDown : public JudgeError {
 public:
  using JudgeError::JudgeError;
};

/// A reply went over its limit.
class TooLarge : public SiteError {
 public:
  using SiteError::SiteError;
};

struct HttpRequest {
  /// How the token goes with it. Only the site itself ever gets it, and never in an address.
  enum class Token { None, Bearer, InField };

  struct Upload {
    std::string field;
    std::string name;
    std::string type;
    std::string bytes;
  };

  std::string method = "GET";
  std::string url;
  Fields fields;                 ///< The query of a GET or a DELETE, and otherwise the form.
  std::optional<Upload> upload;  ///< It comes after the fields.
  Token token = Token::None;
  std::string tokenField;  ///< For InField, which needs a form.
  /// Whether doing it twice does no harm. If not, it is repeated only when it surely had no effect.
  bool isRepeatable = true;
  /// With GET. A form is never sent on, so a request that needs it must not follow.
  bool followsRedirects = true;
  fs::path saveAs;  ///< Where the body of a success goes, in the place of HttpReply::body.
  std::int64_t maxBytes = 16 * kMiB;
};

struct HttpReply {
  long status = 0;
  std::map<std::string, std::string> headers;  ///< By their names in lower case.
  std::string body;
  std::int64_t bytes = 0;
  std::string location;  ///< Where a redirect leads, as a whole address.

  bool isSuccess() const { return status >= 200 && status < 300; }
  std::string header(const std::string& name) const { return headers.contains(name) ? headers.at(name) : ""; }
  /// A SiteError unless it is JSON with a sane depth and numbers. Keys in `unwanted` are dropped at any depth
  /// as it is read, which keeps a class's reply small.
  nlohmann::json json(const std::vector<std::string>& unwanted = {}) const;
};

/// Talks to one course site, with certificates checked. It waits and tries again when the site is throttling,
/// is slow or has a passing fault. For one thread.
class HttpClient {
 public:
  static constexpr int kTries = 5;

  /// `site` is any address on it. A request fails if nothing comes for `timeoutSeconds`.
  HttpClient(const Url& site, std::string token, double timeoutSeconds);
  ~HttpClient();

  /// Gives any reply but throttling or a server's error, which are a SiteError in the end, as silence is. A
  /// certificate that will not do is an OperatorError.
  HttpReply send(const HttpRequest& request);

  /// The site's words, fit to print: short, on one line, and without the token.
  std::string quoted(std::string_view text) const;
  const std::string& origin() const { return origin_; }

  /// For a site that throttles with another status than 429.
  std::function<bool(const HttpReply&)> isThrottled;

 private:
  class Transfer;

  HttpReply sendWithRetries(const HttpRequest& request);
  bool holdsToken(const Url& url) const;

  std::string origin_;
  std::string token_;
  double timeoutSeconds_;
  int failuresInARow_ = 0;
  std::shared_ptr<void> handle_;  ///< Keeps the connection open.
};

}  // namespace judge::lms
