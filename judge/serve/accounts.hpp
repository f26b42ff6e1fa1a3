#pragma once

#include <map>

#include "serve/records.hpp"
#include "session/status.hpp"

namespace judge::serve {

/// Who sent a request.
struct Caller {
  std::optional<Account> student;  ///< None for the teacher.
  std::string cookie;              ///< What a browser keeps in the place of the token.
  std::string formKey;             ///< What a form must send back, which no other site can know.

  bool isTeacher() const { return !student; }
};

/// Everyone who may use the server, and links.csv. Thread-safe.
class Accounts {
 public:
  /// Those on `roster` keep their link or get one. Others lose their link, and keep their work.
  Accounts(Records& records, const fs::path& roster, const std::string& encoding, fs::path linksFile,
           std::string url, session::Status& status);

  /// By the students' keys.
  std::vector<Account> all() const;
  std::optional<Account> withId(std::int64_t id) const;
  std::optional<Caller> withToken(const std::string& token) const { return withSecret("token " + token); }
  std::optional<Caller> withCookie(const std::string& cookie) const { return withSecret("cookie " + cookie); }

  std::string linkOf(const std::string& token) const { return url_ + "/link/" + token; }
  std::string teacherLink() const { return linkOf(records_.teacherToken()); }
  bool usesHttps() const { return url_.starts_with("https:"); }

  /// The old link, and every browser that it let in, stop working. No `id` means the teacher's.
  void replaceLink(std::optional<std::int64_t> id);

 private:
  std::optional<Caller> withSecret(const std::string& secret) const;
  void publish();

  Records& records_;
  fs::path linksFile_;
  std::string url_;
  std::mutex replacing_;
  mutable std::mutex mutex_;
  std::vector<Account> accounts_;
  std::map<std::string, Caller> bySecretHash_;
};

/// Takes as long wherever they differ.
bool areSameSecret(const std::string& one, const std::string& other);

}  // namespace judge::serve
