#pragma once

#include <map>

#include "session/status.hpp"
#include "store/store.hpp"

namespace judge::serve {

/// Who sent a request.
struct Caller {
  std::optional<Person> student;  ///< None for the teacher.
  std::string cookie;             ///< What a browser keeps in the place of the token.
  std::string formKey;            ///< What a form must send back, which no other site can know.

  bool isTeacher() const { return !student; }
};

/// Brings the store's people in line with the roster, and gives a token to each who has none. A roster that
/// leaves in doubt who is who is an OperatorError.
void enrol(store::Store& store, const fs::path& roster, const std::string& encoding, session::Status& status);

/// Everyone who may use the server, and links.csv. Thread-safe.
class Accounts {
 public:
  Accounts(store::Store& store, fs::path linksFile, std::string url);

  std::optional<Person> withId(std::int64_t id) const;
  /// Those on the roster in this group.
  std::vector<std::int64_t> membersOf(const std::string& team) const;
  std::optional<Caller> withToken(const std::string& token) const { return withSecret("token " + token); }
  std::optional<Caller> withCookie(const std::string& cookie) const { return withSecret("cookie " + cookie); }

  std::string linkOf(const std::string& token) const { return url_ + "/link/" + token; }
  std::string teacherLink() const { return linkOf(store_.teacherToken()); }
  bool usesHttps() const { return url_.starts_with("https:"); }

  /// The old link, and every browser that it let in, stop working. No `id` means the teacher's.
  void replaceLink(std::optional<std::int64_t> id);

 private:
  std::optional<Caller> withSecret(const std::string& secret) const;
  void publish();

  store::Store& store_;
  fs::path linksFile_;
  std::string url_;
  std::mutex replacing_;
  mutable std::mutex mutex_;
  std::map<std::int64_t, Person> people_;
  std::map<std::string, Caller> bySecretHash_;
};

/// Takes as long wherever they differ.
bool areSameSecret(const std::string& one, const std::string& other);

}  // namespace judge::serve
