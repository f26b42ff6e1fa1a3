#include "lms/moodle.hpp"

#include "lms/moodle_class.hpp"
#include "lms/moodle_marks.hpp"

namespace judge::lms {
namespace {

class MoodleSite : public Site {
 public:
  MoodleSite(SiteAddress address, HttpClient& client)
      : address_(std::move(address)), service_(address_.root, client) {}

  SiteAssignment describe() override {
    service_.reading([&] { marks_.emplace(service_, assignment_.emplace(service_, address_)); });
    return assignment_->described;
  }

  SiteClass readClass(const std::function<void(std::size_t, std::size_t)>& progress) override {
    return service_.reading([&] { return readMoodleClass(service_, *assignment_, progress); });
  }

  void download(const SiteFile& file, const fs::path& to) override { service_.fetch(file, to); }

  SiteMark readMark(const SitePerson& person) override {
    return service_.reading([&] { return marks_->read(person); });
  }

  void changeMark(const SitePerson& person, const MarkChange& change) override {
    service_.reading([&] { marks_->change(person, change); });
  }

  std::string commentAsHeld(const std::string& comment) const override { return moodleCommentOf(comment); }

 private:
  SiteAddress address_;
  MoodleService service_;
  std::optional<MoodleAssignment> assignment_;
  std::optional<MoodleMarks> marks_;
};

std::string adviceOnMoodleLogin(const std::string& code) {
  if (code == "invalidlogin")
    return ". If you sign in through your school's own page, Moodle has no password of yours: give a token "
           "instead";
  if (code == "enablewsdescription" || code == "servicenotavailable")
    return ". Ask its administrator to turn on web services for mobile devices, or use Moodle's files "
           "instead";
  return "";
}

}  // namespace

std::unique_ptr<Site> openMoodle(const SiteAddress& address, HttpClient& client) {
  return std::make_unique<MoodleSite>(address, client);
}

bool isMoodle(const std::string& root, HttpClient& client) {
  // With no login, it gives one of its errors.
  const HttpReply reply = client.send(MoodleService(root, client).form("/login/token.php", {}));
  return reply.isSuccess() && contains(reply.body, "\"errorcode\"");
}

std::string moodleTokenFor(const std::string& root, const std::string& user, const std::string& password,
                           HttpClient& client) {
  MoodleService service(root, client);
  HttpRequest request = service.form(
      "/login/token.php", {{"username", user}, {"password", password}, {"service", "moodle_mobile_app"}});
  request.isRepeatable = false;  // Wrong passwords may lock the account.
  try {
    return service.reading([&] { return service.send(request).at("token").get<std::string>(); });
  } catch (const MoodleError& error) {
    throw OperatorError("{} gives no token. {}{}", root, error.what(), adviceOnMoodleLogin(error.code));
  }
}

std::string moodleUserOf(const std::string& root, HttpClient& client) {
  MoodleService service(root, client);
  try {
    return service.reading([&] {
      const nlohmann::json site = service.call("core_webservice_get_site_info", nlohmann::json::object());
      return service.quoted(site.at("fullname").get<std::string>());
    });
  } catch (const MoodleError& error) {
    throw OperatorError("{} does not say whose token this is. {}", root, error.what());
  }
}

}  // namespace judge::lms
