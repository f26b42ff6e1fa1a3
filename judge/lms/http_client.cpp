#include "lms/http_client.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "lms/libcurl.hpp"

namespace judge::lms {
namespace {

constexpr int kMostRedirects = 5;
constexpr int kMostFailuresInARow = 3;
constexpr int kThrottledTries = 9;
constexpr double kLongestWaitSeconds = 120;

bool isCertificateFault(CURLcode code) {
  return code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE ||
         code == CURLE_SSL_ISSUER_ERROR;
}

bool neverLeft(CURLcode code) {
  return code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_CONNECT ||
         code == CURLE_COULDNT_RESOLVE_PROXY || code == CURLE_SSL_CONNECT_ERROR;
}

}  // namespace

/// One exchange with one host.
class HttpClient::Transfer {
 public:
  Transfer(const HttpClient& client, const HttpRequest& request, Url url)
      : client_(client), request_(request), handle_(client.handle_.get()) {
    curl_.easyReset(handle_);
    Fields fields = request.fields;
    // A redirect or a link in a reply may lead anywhere.
    const HttpRequest::Token token = url.origin == client.origin_ ? request.token : HttpRequest::Token::None;
    if (token == HttpRequest::Token::Bearer) addHeader("Authorization: Bearer " + client.token_);
    if (request.method == "GET" || request.method == "DELETE") {
      url.query += (url.query.empty() || fields.empty() ? "" : "&") + encodedFields(fields);
    } else {
      if (token == HttpRequest::Token::InField)
        fields.emplace(fields.begin(), request.tokenField, client.token_);
      setForm(fields);
    }
    setConnection(url);
  }

  CURLcode perform() {
    const CURLcode code = curl_.easyPerform(handle_);
    curl_.easyInfo(handle_, CURLINFO_RESPONSE_CODE, &reply.status);
    const char* location = nullptr;
    curl_.easyInfo(handle_, CURLINFO_REDIRECT_URL, &location);
    if (location != nullptr) reply.location = location;
    if (reply.bytes > request_.maxBytes)
      throw TooLarge("it is over the limit of {:.3g} MiB", static_cast<double>(request_.maxBytes) / kMiB);
    if (isSaved()) {
      if (!file_.is_open()) file_.open(request_.saveAs, std::ios::binary);
      if (!file_.flush()) throw OperatorError("{}: {}", request_.saveAs.string(), lastError());
    }
    return code;
  }

  HttpReply reply;

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    if (const CURLcode code = curl_.easySet(handle_, option, value); code != CURLE_OK)
      throw JudgeError("libcurl refuses its option {}: {}", static_cast<int>(option), curl_.easyError(code));
  }

  void addHeader(const std::string& line) {
    headers_.reset(curl_.listAppend(headers_.release(), line.c_str()));
  }

  void setForm(const Fields& fields) {
    if (!request_.upload) return set(CURLOPT_COPYPOSTFIELDS, encodedFields(fields).c_str());
    const auto addPart = [&](const std::string& name, const std::string& bytes) {
      curl_mimepart* part = curl_.mimeAddPart(parts_.get());
      curl_.mimeName(part, name.c_str());
      curl_.mimeData(part, bytes.data(), bytes.size());
      return part;
    };
    for (const auto& [name, value] : fields) addPart(name, value);
    curl_mimepart* file = addPart(request_.upload->field, request_.upload->bytes);
    curl_.mimeFileName(file, request_.upload->name.c_str());
    curl_.mimeType(file, request_.upload->type.c_str());
    set(CURLOPT_MIMEPOST, parts_.get());
  }

  void setConnection(const Url& url) {
    constexpr long kSlowestBytesPerSecond = 1000;
    set(CURLOPT_URL, url.text().c_str());
    set(CURLOPT_CUSTOMREQUEST, request_.method.c_str());
    addHeader("Expect:");
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_USERAGENT, "judge/" JUDGE_VERSION);
    set(CURLOPT_NOSIGNAL, 1L);
    // libcurl itself would repeat a request whose kept connection dies.
    set(CURLOPT_FRESH_CONNECT, request_.isRepeatable ? 0L : 1L);
    set(CURLOPT_CONNECTTIMEOUT_MS, std::lround(client_.timeoutSeconds_ * 1000));
    set(CURLOPT_LOW_SPEED_LIMIT, kSlowestBytesPerSecond);
    set(CURLOPT_LOW_SPEED_TIME, std::lround(std::ceil(client_.timeoutSeconds_)));
    // A proxy would see plain HTTP.
    if (url.isLoopback) set(CURLOPT_NOPROXY, "*");
    const char* authorities = std::getenv("SSL_CERT_FILE");
    if (authorities != nullptr && *authorities != 0) set(CURLOPT_CAINFO, authorities);
    set(CURLOPT_HEADERFUNCTION, &takeHeader);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, &takeBody);
    set(CURLOPT_WRITEDATA, this);
  }

  bool isSaved() const { return !request_.saveAs.empty() && reply.isSuccess(); }

  static std::size_t takeHeader(char* bytes, std::size_t /*one*/, std::size_t count, Transfer* self) {
    const std::string_view line(bytes, count);
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      std::string& value = self->reply.headers[lowerAscii(line.substr(0, colon))];
      value.append(value.empty() ? "" : ", ").append(trimmed(line.substr(colon + 1)));
    }
    self->headerBytes_ += count;
    return self->headerBytes_ > kMiB ? 0 : count;
  }

  static std::size_t takeBody(char* bytes, std::size_t /*one*/, std::size_t count, Transfer* self) {
    HttpReply& reply = self->reply;
    self->curl_.easyInfo(self->handle_, CURLINFO_RESPONSE_CODE, &reply.status);
    if (!reply.isSuccess()) {
      reply.body.append(bytes, count);
      return reply.body.size() > kMiB ? 0 : count;
    }
    reply.bytes += static_cast<std::int64_t>(count);
    if (reply.bytes > self->request_.maxBytes) return 0;
    if (!self->isSaved()) {
      reply.body.append(bytes, count);
      return count;
    }
    if (!self->file_.is_open()) self->file_.open(self->request_.saveAs, std::ios::binary);
    return self->file_.write(bytes, static_cast<std::streamsize>(count)) ? count : 0;
  }

  const HttpClient& client_;
  const HttpRequest& request_;
  const Libcurl& curl_ = Libcurl::get();
  CURL* handle_;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_.listFree};
  std::unique_ptr<curl_mime, decltype(&curl_mime_free)> parts_{curl_.mimeInit(handle_), curl_.mimeFree};
  std::ofstream file_;
  std::size_t headerBytes_ = 0;
};

nlohmann::json HttpReply::json(const std::vector<std::string>& unwanted) const {
  constexpr int kDeepest = 64;
  constexpr double kLargest = 1e18;  // So that any number can be read as a whole one.
  const auto keeps = [&](int depth, nlohmann::json::parse_event_t event, const nlohmann::json& value) {
    if (depth > kDeepest) throw SiteError("the reply is nested deeper than {} levels", kDeepest);
    if (value.is_number_float() && std::abs(value.get<double>()) > kLargest)
      throw SiteError("the reply has a number over {:g}", kLargest);
    return event != nlohmann::json::parse_event_t::key ||
           !isOneOf(value.get_ref<const std::string&>(), unwanted);
  };
  nlohmann::json parsed = nlohmann::json::parse(body, keeps, false);
  if (parsed.is_discarded()) throw SiteError("the reply, with status {}, is not JSON", status);
  return parsed;
}

HttpClient::HttpClient(const Url& site, std::string token, double timeoutSeconds)
    : origin_(site.origin),
      token_(std::move(token)),
      timeoutSeconds_(timeoutSeconds),
      handle_(Libcurl::get().easyInit(), Libcurl::get().easyCleanup) {}

HttpClient::~HttpClient() = default;

std::string HttpClient::quoted(std::string_view text) const {
  constexpr std::size_t kLongestQuote = 300;
  std::string safe(text);
  if (!token_.empty()) safe = replaced(replaced(safe, token_, "TOKEN"), urlEscaped(token_), "TOKEN");
  return printableLine(shortened(joined(splitWords(safe), " "), kLongestQuote));
}

bool HttpClient::holdsToken(const Url& url) const {
  return !token_.empty() && (contains(url.text(), token_) || contains(url.text(), urlEscaped(token_)));
}

HttpReply HttpClient::sendWithRetries(const HttpRequest& request) {
  const Url url = [&] {
    try {
      return Url(request.url);
    } catch (const OperatorError& fault) {
      throw SiteError("{} leads to an address that is not safe: {}", origin_, quoted(fault.what()));
    }
  }();
  if (url.origin != origin_ && holdsToken(url))
    throw SiteError("{} would pass the token on to {}", origin_, quoted(url.origin));
  for (int tries = 1;; ++tries) {
    Transfer transfer(*this, request, url);
    const CURLcode code = transfer.perform();
    const HttpReply& reply = transfer.reply;
    if (isCertificateFault(code)) {
      throw OperatorError(
          "{}: {}; if your school has its own authority, name its certificate in SSL_CERT_FILE", url.origin,
          Libcurl::get().easyError(code));
    }
    const bool isHeldBack = code == CURLE_OK && (reply.status == 429 || (isThrottled && isThrottled(reply)));
    if (code == CURLE_OK && !isHeldBack && reply.status < 500) {
      failuresInARow_ = 0;
      return std::move(transfer.reply);
    }
    const bool mayRepeat = request.isRepeatable || isHeldBack || neverLeft(code);
    if (!mayRepeat || tries >= (isHeldBack ? kThrottledTries : kTries)) {
      const std::string cause = code != CURLE_OK ? Libcurl::get().easyError(code)
                                : isHeldBack     ? "it takes no more requests for now"
                                                 : fmt::format("it answers with the error {}", reply.status);
      if (++failuresInARow_ >= kMostFailuresInARow) throw SiteDown("{}: {}", url.origin, cause);
      throw SiteError("{}: {}", url.origin, cause);
    }
    // With the usual timeout, half a second at first.
    const double wait = std::max(std::ldexp(timeoutSeconds_ / 240, tries),
                                 parseNumber(reply.header("retry-after")).value_or(0));
    std::this_thread::sleep_for(std::chrono::duration<double>(std::min(wait, kLongestWaitSeconds)));
  }
}

HttpReply HttpClient::send(const HttpRequest& request) {
  HttpReply reply = sendWithRetries(request);
  HttpRequest next{.token = request.token, .saveAs = request.saveAs, .maxBytes = request.maxBytes};
  for (int count = 0; request.followsRedirects && !reply.location.empty(); ++count) {
    if (count == kMostRedirects) throw SiteError("{} redirects without end", origin_);
    next.url = reply.location;
    reply = sendWithRetries(next);
  }
  return reply;
}

}  // namespace judge::lms
