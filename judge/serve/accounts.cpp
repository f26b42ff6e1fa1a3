#include "serve/accounts.hpp"

#include <fcntl.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <algorithm>

#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "people/identity.hpp"
#include "report/grades_csv.hpp"

namespace judge::serve {
namespace {

std::string newToken() {
  std::array<unsigned char, 20> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1) throw JudgeError("this machine gives no random numbers");
  std::string token;
  for (const unsigned char byte : bytes) token += fmt::format("{:02x}", byte);
  return token;
}

/// Nobody else can read it, even for a moment.
void writePrivately(const fs::path& file, const std::string& bytes) {
  const fs::path draft = temporarySibling(file);
  try {
    if (!UniqueFd(open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600)))
      throw OperatorError("{}: {}", file.string(), lastError());
    writeFile(draft, bytes);
    fs::rename(draft, file);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

}  // namespace

void enrol(store::Store& store, const fs::path& roster, const std::string& encoding,
           session::Status& status) {
  std::map<std::int64_t, Person> before;
  const std::vector<Person> known = store.people();
  for (const Person& person : known) before[person.id] = person;
  for (Person& person : people::followRoster(known, people::readRoster(roster, encoding))) {
    if (person.isEnrolled && person.token.empty()) person.token = newToken();
    if (!person.isEnrolled && before[person.id].isEnrolled)
      status.warn(person.student.key + ": is not on the roster, so the link does not work; the work is kept");
    if (const std::string& old = before[person.id].student.id; !old.empty() && old != person.student.id)
      status.warn(fmt::format("{} is now {}; correct any assignment file or marks file that names the old id",
                              old, person.student.key));
    if (person != before[person.id]) store.save(person);
  }
  if (store.teacherToken().empty()) store.setTeacherToken(newToken());
}

Accounts::Accounts(store::Store& store, fs::path linksFile, std::string url)
    : store_(store), linksFile_(std::move(linksFile)), url_(std::move(url)) {
  publish();
}

void Accounts::publish() {
  std::map<std::int64_t, Person> people;
  std::map<std::string, Caller> callers;
  const auto admit = [&](const std::optional<Person>& student, const std::string& token) {
    const Caller caller{student, sha256("for a cookie " + token), sha256("for a form " + token)};
    callers[sha256("token " + token)] = callers[sha256("cookie " + caller.cookie)] = caller;
  };
  admit(std::nullopt, store_.teacherToken());
  Sheet links{.rows = {{{"student", "token", "link"}}}, .style = {.lineEnd = "\n"}};
  for (const Person& person : store_.people()) {
    people[person.id] = person;
    if (!person.isEnrolled) continue;
    admit(person, person.token);
    const std::string& key = person.student.key;
    const bool isFormula = key.find_first_of("=+-@") == 0;
    links.rows.push_back(
        {{isFormula ? report::spreadsheetText(key) : key, person.token, linkOf(person.token)}});
  }
  {
    const std::lock_guard lock(mutex_);
    people_ = std::move(people);
    bySecretHash_ = std::move(callers);
  }
  writePrivately(linksFile_, formatSheet(links));
}

std::optional<Person> Accounts::withId(std::int64_t id) const {
  const std::lock_guard lock(mutex_);
  return people_.contains(id) ? std::optional(people_.at(id)) : std::nullopt;
}

std::vector<std::int64_t> Accounts::membersOf(const std::string& team) const {
  const std::lock_guard lock(mutex_);
  std::vector<std::int64_t> members;
  for (const auto& [id, person] : people_) {
    if (person.isEnrolled && person.team == team) members.push_back(id);
  }
  return members;
}

/// The secret itself is never compared. How long a search among hashes takes tells nothing of it.
std::optional<Caller> Accounts::withSecret(const std::string& secret) const {
  const std::string hash = sha256(secret);
  const std::lock_guard lock(mutex_);
  const auto found = bySecretHash_.lower_bound(hash);
  return found != bySecretHash_.end() && areSameSecret(found->first, hash) ? std::optional(found->second)
                                                                           : std::nullopt;
}

void Accounts::replaceLink(std::optional<std::int64_t> id) {
  const std::lock_guard lock(replacing_);
  if (id) {
    Person changed = withId(*id).value();
    changed.token = newToken();
    store_.save(changed);
  } else {
    store_.setTeacherToken(newToken());
  }
  publish();
}

bool areSameSecret(const std::string& one, const std::string& other) {
  return one.size() == other.size() && CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

}  // namespace judge::serve
