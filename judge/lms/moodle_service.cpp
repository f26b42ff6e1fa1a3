#include "lms/moodle_service.hpp"

namespace judge::lms {
namespace {

/// As PHP reads a form: `a[0][b]=value`.
void addPhpFields(const std::string& name, const nlohmann::json& value, Fields& fields) {
  if (!value.is_structured()) {
    fields.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
    return;
  }
  for (const auto& item : value.items())
    addPhpFields(name.empty() ? item.key() : name + "[" + item.key() + "]", item.value(), fields);
}

/// The parts of `plugins` that are listed under `list`, and have `name` under `key`.
std::vector<const nlohmann::json*> pluginParts(const nlohmann::json& plugins, const char* list,
                                               const char* key, std::string_view name) {
  std::vector<const nlohmann::json*> parts;
  for (const nlohmann::json& plugin : plugins) {
    if (!plugin.contains(list)) continue;
    for (const nlohmann::json& part : plugin.at(list)) {
      if (part.at(key).get<std::string>() == name) parts.push_back(&part);
    }
  }
  return parts;
}

}  // namespace

HttpRequest MoodleService::form(const std::string& script, const Fields& fields,
                                const std::string& tokenField) const {
  return {.method = "POST",
          .url = root_ + script,
          .fields = fields,
          .token = tokenField.empty() ? HttpRequest::Token::None : HttpRequest::Token::InField,
          .tokenField = tokenField,
          .followsRedirects = false};
}

MoodleError MoodleService::errorIn(const Json& reply) const {
  const std::string words = fieldOr(reply, reply.contains("message") ? "message" : "error", std::string());
  const std::string code = quoted(fieldOr(reply, "errorcode", std::string()));
  // An expired token gives the second, once.
  if (code == "invalidtoken" || code == "accessexception") {
    return {"invalidtoken",
            fmt::format("{} does not take the token ({}); get a new one with 'judge login {}'", root_,
                        quoted(words), root_)};
  }
  return {code, fmt::format("Moodle says: {} ({})", quoted(words), code)};
}

void MoodleService::throwIfError(const Json& reply) const {
  if (!reply.is_object() || !(reply.contains("exception") || reply.contains("errorcode"))) return;
  const MoodleError error = errorIn(reply);
  if (error.code == "invalidtoken") throw OperatorError("{}", error.what());
  if (error.code == "sitemaintenance") throw SiteDown("{}: {}", root_, error.what());
  throw MoodleError(error);
}

nlohmann::json MoodleService::send(const HttpRequest& request) {
  // These are most of a class's replies.
  static const std::vector<std::string> unwanted{
      "mimetype", "isexternalfile", "timestarted",      "profileimageurl", "profileimageurlsmall",
      "roles",    "groups",         "description",      "customfields",    "preferences",
      "intro",    "introfiles",     "introattachments", "activity",        "gradingsummary",
      "functions"};
  const HttpReply reply = client_.send(request);
  if (!reply.location.empty()) {
    throw OperatorError("{} leads on to {}; give the address that the site has now", root_,
                        quoted(reply.location.substr(0, reply.location.find('?'))));
  }
  if (reply.status == 403 && reply.body.empty())
    throw OperatorError("{} has its web services for the mobile app turned off; use its files instead",
                        root_);
  if (!reply.isSuccess()) throw SiteError("{} answers with the status {}", root_, reply.status);
  Json value = reply.json(unwanted);
  reading([&] { throwIfError(value); });
  return value;
}

nlohmann::json MoodleService::call(const std::string& function, const Json& arguments) {
  Fields fields{{"wsfunction", function}, {"moodlewsrestformat", "json"}};
  // Other calls fail in this mode if any name in them, such as a group's, has a '<'.
  if (isOneOf(function, {"mod_assign_get_submissions", "mod_assign_get_submission_status"}))
    fields.insert(fields.end(), {{"moodlewssettingraw", "1"}, {"moodlewssettingfileurl", "0"}});
  addPhpFields("", arguments, fields);
  return send(form("/webservice/rest/server.php", fields, "wstoken"));
}

/// Moodle ends a batch at its first error, so this may add fewer answers than are missing.
void MoodleService::addBatch(const std::string& function, const std::vector<Json>& arguments,
                             std::vector<Answer>& answers) {
  Json requests = Json::array();
  for (std::size_t i = answers.size(); i < arguments.size(); ++i) {
    requests.push_back({{"function", function}, {"arguments", arguments[i].dump()}});
  }
  const Json responses =
      call("tool_mobile_call_external_functions", {{"requests", requests}}).at("responses");
  if (responses.empty() || responses.size() > requests.size()) throw SiteError("a batch was not answered");
  for (const Json& response : responses) {
    const bool failed = response.at("error").get<bool>();
    const Json value = HttpReply{.body = response.at(failed ? "exception" : "data")}.json();
    answers.push_back(failed ? Answer{.error = errorIn(value)} : Answer{.value = value});
  }
}

std::vector<MoodleService::Answer> MoodleService::callEach(const std::string& function,
                                                           const std::vector<Json>& arguments) {
  std::vector<Answer> answers;
  // If the fault is not that the site takes no batches, a single call meets it again.
  try {
    while (takesBatches_ && answers.size() < arguments.size())
      reading([&] { addBatch(function, arguments, answers); });
  } catch (const SiteError&) {
    takesBatches_ = false;
  } catch (const OperatorError&) {
    takesBatches_ = false;
  }
  while (answers.size() < arguments.size()) {
    try {
      answers.push_back({.value = call(function, arguments[answers.size()])});
    } catch (const MoodleError& error) {
      answers.push_back({.error = error});
    }
  }
  return answers;
}

std::string MoodleService::fetch(const SiteFile& file, const fs::path& saveAs) {
  constexpr std::int64_t kLongestError = 64 * kKiB;
  HttpRequest request = form("", {}, "token");
  request.url = file.url;
  request.followsRedirects = true;  // A site may keep its files in a cloud.
  request.saveAs = saveAs;
  request.maxBytes = std::max(file.bytes, kLongestError);
  HttpReply reply = client_.send(request);
  if (!reply.isSuccess())
    throw SiteError("{}: {} answers with the status {}", quoted(file.name), root_, reply.status);
  // An error may be just as long as the file.
  if (reply.header("content-disposition").empty() && contains(reply.header("content-type"), "json") &&
      reply.bytes <= kLongestError) {
    const HttpReply error{.status = reply.status, .body = saveAs.empty() ? reply.body : readFile(saveAs)};
    if (contains(error.body, "\"errorcode\"")) reading([&] { throwIfError(error.json()); });
  }
  if (reply.bytes != file.bytes)
    throw SiteError("{}: {} bytes came, where {} were listed", quoted(file.name), reply.bytes, file.bytes);
  return std::move(reply.body);
}

std::int64_t MoodleService::upload(const std::string& path, std::string bytes, std::int64_t draft) {
  const std::size_t name = path.rfind('/') + 1;
  HttpRequest request =
      form("/webservice/upload.php",
           {{"itemid", std::to_string(draft)}, {"filepath", "/" + path.substr(0, name)}}, "token");
  request.upload = {"file_1", path.substr(name), "application/octet-stream", std::move(bytes)};
  const Json stored = send(request).at(0);
  // The first try got there, though its reply was lost.
  if (draft != 0 && fieldOr(stored, "errortype", std::string()) == "filenameexist") return draft;
  if (stored.contains("error"))
    throw SiteError("Moodle does not take {}: {}", quoted(path),
                    quoted(stored.at("error").get<std::string>()));
  return stored.at("itemid");
}

std::string moodleNameIn(std::string html) {
  for (const auto& [entity, sign] :
       {std::pair("&lt;", "<"), {"&gt;", ">"}, {"&quot;", "\""}, {"&#039;", "'"}, {"&amp;", "&"}})
    html = replaced(std::move(html), entity, sign);
  return html;
}

std::vector<SiteFile> moodleFilesIn(const nlohmann::json& plugins, std::string_view area) {
  std::vector<SiteFile> files;
  for (const nlohmann::json* part : pluginParts(plugins, "fileareas", "area", area)) {
    for (const nlohmann::json& file : fieldOr(*part, "files", nlohmann::json::array())) {
      std::string path = file.at("filepath").get<std::string>() + file.at("filename").get<std::string>();
      if (path.starts_with('/')) path.erase(0, 1);
      files.push_back({.name = path, .bytes = file.at("filesize"), .url = file.at("fileurl")});
    }
  }
  return files;
}

std::string moodleTextIn(const nlohmann::json& plugins, std::string_view editor) {
  const auto parts = pluginParts(plugins, "editorfields", "name", editor);
  return parts.empty() ? "" : fieldOr(*parts[0], "text", std::string());
}

}  // namespace judge::lms
