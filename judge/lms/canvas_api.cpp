#include "lms/canvas_api.hpp"

#include <set>

#include "base/pattern.hpp"
#include "course/clock.hpp"
#include "lms/json_fields.hpp"

namespace judge::lms {

CanvasApi::CanvasApi(std::string root, HttpClient& client) : root_(std::move(root)), client_(client) {
  // Newer versions answer with 429.
  client_.isThrottled = [](const HttpReply& reply) {
    return reply.status == 403 && contains(reply.body, "Rate Limit Exceeded");
  };
}

HttpRequest CanvasApi::request(const std::string& method, const std::string& path, Fields fields) const {
  return {.method = method,
          .url = root_ + "/api/v1" + path,
          .fields = std::move(fields),
          .token = HttpRequest::Token::Bearer,
          .followsRedirects = false};
}

HttpReply CanvasApi::send(const HttpRequest& request) {
  HttpReply reply = client_.send(request);
  // Without this header, 401 means that the token is good but its owner lacks a right.
  if (reply.status == 401 && reply.headers.contains("www-authenticate")) {
    throw OperatorError(
        "{0} refuses the token: {1}\nMake a new one at {0}/profile/settings, and run 'judge login {0}'",
        root_, causeOf(reply));
  }
  if (!reply.location.empty()) {
    throw OperatorError("{} redirects to {}; use the address that your browser shows once you are logged in",
                        root_, quoted(reply.location.substr(0, reply.location.find('?'))));
  }
  return reply;
}

void CanvasApi::requireAccess(const HttpReply& reply) const {
  if (reply.status != 401 && reply.status != 403) return;
  throw OperatorError("{} refuses: {}\nThe token must be that of somebody who may grade in this course",
                      root_, causeOf(reply));
}

std::string CanvasApi::causeOf(const HttpReply& reply) const {
  static const Pattern words(R"re("(?:message|error)" ?: ?("(?:[^"\\]|\\.){1,500}+"))re");
  const auto match = words.find(reply.body);
  const Json text = Json::parse(match ? match->groups[1] : "", nullptr, false);
  return text.is_string() ? fmt::format("{} (status {})", quoted(text.get<std::string>()), reply.status)
                          : fmt::format("status {}", reply.status);
}

void CanvasApi::read(const HttpReply& reply, const Reader& reader) const {
  // The longest that we have no use for.
  static const std::vector<std::string> unwanted{
      "preview_url", "thumbnail_url",   "author",        "description",
      "rubric",      "all_submissions", "turnitin_data", "discussion_entries"};
  if (!reply.isSuccess()) throw SiteError("Canvas refuses: {}", causeOf(reply));
  const Json answer = reply.json(unwanted);
  if (answer.contains("errors")) throw SiteError("Canvas refuses: {}", causeOf(reply));
  try {
    if (reader) reader(answer);
  } catch (const Json::exception& fault) {
    throw SiteError("{} does not answer as Canvas does: {}", root_, quoted(fault.what()));
  }
}

std::string CanvasApi::nextPageOf(const HttpReply& reply) const {
  static const Pattern next(R"((?i)<([^<>]*+)>[^<>]*?;\s*+rel\s*+=\s*+"?next\b)");
  int steps = Pattern::kSearchSteps;
  const auto match = next.find(reply.header("link"), &steps);
  if (steps < 0) throw SiteError("{} sends links to pages that cannot be read", root_);
  if (!match) return "";
  const std::string& address = match->groups[1];
  if (!lowerAscii(address).starts_with(client_.origin() + "/")) {
    throw SiteError("{} has its next page on another site, at {}", root_,
                    quoted(address.substr(0, address.find('?'))));
  }
  return address;
}

void CanvasApi::list(const std::string& path, Fields fields, const Reader& reader) {
  constexpr std::size_t kMostRows = 100'000;
  fields.emplace_back("per_page", "100");
  HttpRequest page = request("GET", path, std::move(fields));
  page.maxBytes = 32 * kMiB;
  std::set<std::string> seen;
  while (!page.url.empty()) {
    const HttpReply reply = send(page);
    requireAccess(reply);
    const std::size_t before = seen.size();
    read(reply, [&](const Json& answer) {
      // A few lists come inside an object, under their own name.
      const Json& rows = answer.is_object() ? answer.at(path.substr(path.rfind('/') + 1)) : answer;
      for (const Json& row : rows.get_ref<const Json::array_t&>()) {
        // Pages are counted off, so a row moves to the next when somebody joins meanwhile.
        if (seen.insert(row.at("id").dump()).second) reader(row);
      }
    });
    page.url = nextPageOf(reply);
    page.fields.clear();
    if (!page.url.empty() && (seen.size() == before || seen.size() > kMostRows))
      throw SiteError("{} sends pages without end", root_);
  }
}

std::string CanvasApi::upload(const std::string& path, HttpRequest::Upload file) {
  const Fields facts{{"name", file.name},
                     {"size", std::to_string(file.bytes.size())},
                     {"content_type", file.type},
                     {"on_duplicate", "rename"}};
  // It is signed in the place of the token, and often goes to another host.
  HttpRequest transfer{.method = "POST", .followsRedirects = false};
  read(send(request("POST", path, facts)), [&](const Json& ticket) {
    transfer.url = ticket.at("upload_url");
    file.field = fieldIn<std::string>(ticket, "file_param").value_or("file");
    for (const auto& [name, value] : ticket.at("upload_params").get_ref<const Json::object_t&>())
      transfer.fields.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
  });
  transfer.upload = std::move(file);
  HttpReply reply = client_.send(transfer);
  // A redirect must be followed, or the file stays pending.
  const std::string location = reply.status == 201 ? reply.header("location") : reply.location;
  if (!location.empty()) reply = client_.send({.url = location, .token = HttpRequest::Token::Bearer});
  std::string id;
  read(reply, [&](const Json& stored) { id = idIn(stored, "id"); });
  if (id.empty()) throw SiteError("Canvas has not confirmed the upload");
  return id;
}

SiteFile CanvasApi::fileIn(const Json& attachment) const {
  const std::string url = textIn(attachment, "url");
  return {.name = attachment.at("display_name"),
          .bytes = fieldIn<std::int64_t>(attachment, "size").value_or(0),
          .url = url.empty()
                     ? fmt::format("{}/files/{}/download?download_frd=1", root_, idIn(attachment, "id"))
                     : url};
}

std::string CanvasApi::download(const SiteFile& file, const fs::path& to) {
  HttpReply reply = client_.send({.url = file.url,
                                  .token = HttpRequest::Token::Bearer,
                                  .saveAs = to,
                                  .maxBytes = std::max(file.bytes, 16 * kMiB)});
  if (!reply.isSuccess()) throw SiteError("Canvas refuses the file: {}", causeOf(reply));
  // A page that asks for a login has status 200 too.
  if (reply.bytes != file.bytes)
    throw SiteError("Canvas sent {} bytes of a file of {}", reply.bytes, file.bytes);
  return std::move(reply.body);
}

std::string CanvasApi::idIn(const Json& object, const char* key) {
  const auto id = fieldIn<std::int64_t>(object, key);
  return id ? std::to_string(*id) : "";
}

std::string CanvasApi::textIn(const Json& object, const char* key) {
  return fieldIn<std::string>(object, key).value_or("");
}

bool CanvasApi::flagIn(const Json& object, const char* key) {
  return fieldIn<bool>(object, key).value_or(false);
}

std::optional<double> CanvasApi::numberIn(const Json& object, const char* key) {
  return fieldIn<double>(object, key);
}

std::optional<std::int64_t> CanvasApi::timeIn(const Json& object, const char* key) {
  static const course::Clock utc;
  const std::string text = textIn(object, key);
  if (text.empty()) return std::nullopt;
  try {
    return utc.read(text, course::Clock::Twice::First).seconds;
  } catch (const OperatorError&) {
    throw SiteError("Canvas's {} is not a time", key);
  }
}

const CanvasApi::Json::array_t& CanvasApi::listIn(const Json& object, const char* key) {
  static const Json::array_t none;
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? none : found->get_ref<const Json::array_t&>();
}

}  // namespace judge::lms
