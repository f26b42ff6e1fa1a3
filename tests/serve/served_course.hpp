#pragma once

#include <nlohmann/json.hpp>

#include "support/support.hpp"

namespace judge::serve {

struct Reply {
  int status = 0;  ///< 0 if the server closed the connection without one.
  std::string head;
  std::string body;

  nlohmann::json json() const { return nlohmann::json::parse(body); }
  /// What follows `start`, up to one of `ends`.
  std::string after(const std::string& start, const char* ends) const;
};

/// A real `judge serve` on a free loopback port, with the problem `sum` and three students.
class ServedCourse : public testing::Test {
 protected:
  ServedCourse();

  /// `before` is a command that runs the judge, such as prlimit.
  void start(const std::vector<std::string>& flags = {"--no-explain"}, std::vector<std::string> before = {});
  void killServer() { server.reset(); }

  UniqueFd connection() const;
  Reply exchange(const std::string& bytes) const;
  /// `header` is one line, or empty.
  Reply send(const std::string& method, const std::string& path, const std::string& header,
             const std::string& body = "") const;
  std::string as(const std::string& who) const { return "Authorization: Bearer " + tokens.at(who); }
  Reply get(const std::string& who, const std::string& path) const { return send("GET", path, as(who)); }
  /// Posts encoded fields with the key that the person's own pages carry.
  Reply postForm(const std::string& who, const std::string& path, const std::string& fields) const;

  Reply handIn(const std::string& who, const std::string& code, const std::string& file = "sum.c") const;
  /// Waits for it, explanation and all.
  nlohmann::json verdictOf(const std::string& who, const Reply& accepted) const;
  void awaitPage(const std::string& who, const std::string& path, const std::string& text) const;
  /// The server's gradebook, once it is known to be the same as that of `judge grade` on the data folder.
  std::string agreedGradebook() const;

  Course course;
  std::unique_ptr<Command> server;
  int port = 0;
  std::map<std::string, std::string> tokens;  ///< By student, and for "teacher".
};

}  // namespace judge::serve
