#include "lms/site.hpp"

#include "base/pattern.hpp"
#include "lms/canvas.hpp"
#include "lms/moodle.hpp"

namespace judge::lms {

SiteAddress::SiteAddress(const std::string& text) : root(rootOf(text)) {
  static const Pattern moodle(R"(/mod/assign/view\.php\?(?:.*&)?id=([0-9]{1,18})(?:&|\z))");
  static const Pattern canvas(
      R"(/courses/([0-9~]{1,40})/(?:assignments/|gradebook/speed_grader\?(?:.*&)?assignment_id=)([0-9~]{1,40})(?:[/?&]|\z))");
  const std::string whole = Url(text).text();
  if (const auto module = moodle.find(whole)) {
    assignment = module->groups[1];
  } else if (const auto ids = canvas.find(whole)) {
    kind = Kind::Canvas;
    course = ids->groups[1];
    assignment = ids->groups[2];
  } else {
    throw OperatorError(
        "expected the address of an assignment, which ends like /mod/assign/view.php?id=812 on Moodle, and "
        "like "
        "/courses/12/assignments/345 on Canvas");
  }
}

std::string SiteAddress::text() const {
  return kind == Kind::Moodle ? fmt::format("{}/mod/assign/view.php?id={}", root, assignment)
                              : fmt::format("{}/courses/{}/assignments/{}", root, course, assignment);
}

std::string rootOf(const std::string& address) {
  static const Pattern page(R"((?:/(?:mod/assign|courses?|login|my|profile)(?:/.*)?|/index\.php|/*)\z)");
  const Url url(address);
  return url.origin + url.path.substr(0, page.find(url.path).value().begin);
}

std::unique_ptr<Site> openSite(const SiteAddress& address, HttpClient& client) {
  return address.kind == SiteAddress::Kind::Moodle ? openMoodle(address, client)
                                                   : openCanvas(address, client);
}

}  // namespace judge::lms
