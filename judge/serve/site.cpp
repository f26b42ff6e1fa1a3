// Who may ask for what, and how often. Every request passes through here.
#include "serve/site.hpp"

#include <algorithm>

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "report/json_document.hpp"
#include "serve/rate_limit.hpp"
#include "serve/request_context.hpp"

namespace judge::serve {
namespace {

enum class For { Everyone, Students, Teacher };

struct Route {
  std::string_view method;
  std::vector<std::string_view> path;  ///< "*" stands for any one part.
  For whom;
  HttpResponse (*answer)(RequestContext&);
};

const std::vector<Route> kRoutes{
    {"POST", {"api", "submissions"}, For::Students, postSubmission},
    {"GET", {"api", "submissions"}, For::Everyone, listSubmissions},
    {"GET", {"api", "submissions", "*"}, For::Everyone, getSubmission},
    {"GET", {}, For::Everyone, homePage},
    {"GET", {"problems", "*", "*"}, For::Everyone, problemPage},
    {"GET", {"problems", "*", "*", "starter"}, For::Everyone, starterFiles},
    {"POST", {"problems", "*", "*"}, For::Students, postWork},
    {"GET", {"attempts", "*"}, For::Everyone, attemptPage},
    {"GET", {"teacher"}, For::Teacher, classPage},
    {"GET", {"teacher", "assignments", "*"}, For::Teacher, classPage},
    {"GET", {"teacher", "gradebook", "*"}, For::Teacher, gradebookFile},
    {"POST", {"teacher", "regrade"}, For::Teacher, postRegrade},
    {"POST", {"teacher", "link"}, For::Teacher, postNewTeacherLink},
    {"GET", {"teacher", "students", "*"}, For::Teacher, studentPage},
    {"POST", {"teacher", "students", "*"}, For::Teacher, postDecision},
    {"POST", {"teacher", "students", "*", "storage"}, For::Teacher, postMoreStorage},
    {"POST", {"teacher", "students", "*", "link"}, For::Teacher, postNewLink},
};

const std::vector<std::pair<std::string, std::string>> kGuardHeaders{
    {"Content-Security-Policy",
     "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; "
     "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "no-referrer"},
    {"Cache-Control", "no-store"}};

constexpr const char* kLoginCookie = "judge";
constexpr std::int64_t kTeacher = 0;
constexpr std::int64_t kStrangers = -1;

bool isForScripts(const HttpRequest& request) {
  return request.target.starts_with("/api/");
}

bool isRead(const HttpRequest& request) {
  return request.method == "GET" || request.method == "HEAD";
}

bool isLink(const Form& form) {
  return form.path.size() == 2 && form.path[0] == "link";
}

std::optional<HttpResponse> staticFile(const Form& form) {
  const std::string name = form.path.size() == 1 ? form.path[0] : "";
  if (name == "live.js")
    return HttpResponse{.type = "text/javascript", .body = std::string(dataFile("report/serve/live.js"))};
  if (name != "style.css") return std::nullopt;
  return HttpResponse{.type = "text/css",
                      .body = std::string(dataFile("report/page.css"))
                                  .append(dataFile("report/statement/statement.css"))
                                  .append(dataFile("report/serve/serve.css"))};
}

const Route& routeFor(const HttpRequest& request, const Form& form, const Caller& caller) {
  const auto fitsPart = [](std::string_view wanted, const std::string& part) {
    return wanted == "*" || wanted == part;
  };
  for (const Route& route : kRoutes) {
    if (route.method != (isRead(request) ? "GET" : request.method) ||
        !std::ranges::equal(route.path, form.path, fitsPart))
      continue;
    if (route.whom == For::Teacher && !caller.isTeacher()) throw HttpError(403, "this is for the teacher");
    if (route.whom == For::Students && caller.isTeacher())
      throw HttpError(403, "only a student can hand in work");
    return route;
  }
  refuseAsMissing();
}

class CourseSite : public Site {
 public:
  explicit CourseSite(SubmissionService& service) : service_(service) {}

  void admit(const HttpRequest& request) override {
    const Form form(request);
    if (isRead(request) && staticFile(form)) return;
    const std::optional<Caller> caller = callerOf(request, form);
    // Strangers share one allowance, and using it up keeps nobody else out.
    const std::int64_t who = !caller ? kStrangers : caller->student ? caller->student->id : kTeacher;
    const bool sendsWork = who > kTeacher && !isRead(request);
    if (!requests_.allows(who) || (sendsWork && !handIns_.allows(who)))
      throw HttpError(429, "too many requests; wait a few seconds and try again");
    if (!caller) throw unknownCaller(request);
    if (!isLink(form)) routeFor(request, form, *caller);
  }

  HttpResponse answer(const HttpRequest& request) override {
    HttpResponse response = route(request);
    response.headers.insert(response.headers.end(), kGuardHeaders.begin(), kGuardHeaders.end());
    return response;
  }

  HttpResponse refuse(const HttpRequest& request, const std::exception& error) override {
    const auto* refusal = dynamic_cast<const HttpError*>(&error);
    // A message of ours may quote the teacher's files.
    const bool isForTeacher = request.target.starts_with("/teacher");
    if (refusal == nullptr) service_.status.warn(fmt::format("a request failed: {}", error.what()));
    const std::string message = refusal != nullptr || isForTeacher
                                    ? printable(error.what())
                                    : "the server failed, and nothing was received; tell your teacher";
    HttpResponse response{.type = "application/json",
                          .body = report::OrderedJson{{"error", message}}.dump() + "\n"};
    if (!isForScripts(request)) response = refusalPage(request, message);
    response.status = refusal != nullptr ? refusal->status
                      : isForTeacher && dynamic_cast<const OperatorError*>(&error) != nullptr ? 400
                                                                                              : 500;
    response.headers = kGuardHeaders;
    if (response.status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
    if (response.status == 429) response.headers.emplace_back("Retry-After", "3");
    return response;
  }

 private:
  static HttpError unknownCaller(const HttpRequest& request) {
    return {401, isForScripts(request) ? "the token is missing or wrong; send Authorization: Bearer TOKEN"
                                       : "open the personal link that you were given; if it no longer works, "
                                         "ask your teacher for a new one"};
  }

  std::optional<Caller> callerOf(const HttpRequest& request, const Form& form) const {
    if (isLink(form)) return service_.accounts.withToken(form.path[1]);
    const std::vector<std::string> words = splitWords(request.header("authorization"));
    if (words.size() == 2 && lowerAscii(words[0]) == "bearer") return service_.accounts.withToken(words[1]);
    if (!form.path.empty() && form.path[0] == "api") return std::nullopt;
    return form.cookies.contains(kLoginCookie) ? service_.accounts.withCookie(form.cookies.at(kLoginCookie))
                                               : std::nullopt;
  }

  std::string languageOf(const HttpRequest& request, const Form& form) const {
    const std::vector<std::string> known = report::pageLanguages();
    const std::string& stated = service_.options.explain.language;
    for (const std::string& code :
         {form["lang"], form.cookies.contains("lang") ? form.cookies.at("lang") : "",
          stated == report::kEnglish ? request.header("accept-language").substr(0, 2) : stated}) {
      if (std::ranges::count(known, code) > 0) return code;
    }
    return stated;
  }

  std::pair<std::string, std::string> cookie(const std::string& name, const std::string& value) const {
    constexpr int kHalfAYear = 183 * 24 * 60 * 60;
    // With Strict, a link in a mail or on the course site would not let the student in.
    return {"Set-Cookie", fmt::format("{}={}; Path=/; Max-Age={}; HttpOnly; SameSite=Lax{}", name, value,
                                      kHalfAYear, service_.accounts.usesHttps() ? "; Secure" : "")};
  }

  HttpResponse route(const HttpRequest& request) {
    const Form head(request);
    if (std::optional<HttpResponse> file = staticFile(head)) return *file;
    const std::optional<Caller> caller = callerOf(request, head);
    if (!caller) throw unknownCaller(request);
    if (isLink(head)) {
      HttpResponse welcome = redirectTo(head["new"].empty() ? "/" : "/teacher?link=1");
      welcome.headers.push_back(cookie(kLoginCookie, caller->cookie));
      return welcome;
    }
    const Route& found = routeFor(request, head, *caller);
    const bool isForm = !isRead(request) && head.path[0] != "api";
    RequestContext context{service_, service_.rules(),         request, isForm ? Form(request, true) : head,
                           *caller,  languageOf(request, head)};
    if (isForm && !areSameSecret(context.form["key"], caller->formKey))
      throw HttpError(403, "this form is out of date or from another site; load the page again");
    HttpResponse response = found.answer(context);
    if (!head["lang"].empty()) response.headers.push_back(cookie("lang", context.language));
    return response;
  }

  HttpResponse refusalPage(const HttpRequest& request, const std::string& message) const {
    std::string language = service_.options.explain.language;
    try {
      language = languageOf(request, Form(request));
    } catch (const HttpError&) {
      language = report::kEnglish;
    }
    report::PageData frame;
    return framedPage(frame.text("refusal", report::translatedMessage(message, language)), language);
  }

  SubmissionService& service_;
  RateLimit requests_{300, 100};
  RateLimit handIns_{30, 0.5};
};

}  // namespace

void serveCourse(ServeOptions options, const std::string& address, session::Status& status,
                 const std::function<void(const std::string&, const std::string&)>& onReady) {
  if (options.session.isolation == sandbox::Isolation::None)
    throw OperatorError("a server runs strangers' programs, so it does not start with --isolation none");
  HttpServer server(address);
  if (options.url.empty()) options.url = server.url();
  if (!server.isOnLoopback())
    status.warn(
        "others can reach this port, and it has no encryption; put Caddy or nginx in front for HTTPS");
  SubmissionService service(std::move(options), status);
  CourseSite site(service);
  onReady(server.url(), service.accounts.teacherLink());
  server.run(site);
}

}  // namespace judge::serve
