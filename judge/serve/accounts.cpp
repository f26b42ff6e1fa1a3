#include "serve/accounts.hpp"

#include <fcntl.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <algorithm>

#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "people/roster.hpp"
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

std::vector<Account> enrolled(std::vector<Account> accounts, const people::Roster& roster,
                              session::Status& status) {
  std::vector<Student> known;
  known.reserve(accounts.size());
  for (const Account& account : accounts) known.push_back(account.student);
  const std::vector<people::Enrolled> now = people::enrol(known, roster);
  accounts.resize(now.size());
  std::vector<Student*> students;
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (!now[i].doubt.empty())
      throw OperatorError("{}; give each student the id that they had", now[i].doubt);
    Account& account = accounts[i];
    account.student = now[i].student;
    if (i >= known.size() && !account.student.id.empty()) account.student.key = account.student.id;
    if (now[i].stranger.empty() && account.token.empty()) account.token = newToken();
    if (!now[i].stranger.empty() && !std::exchange(account.token, "").empty())
      status.warn(fmt::format("{}: {}, so the link no longer works; the work is kept", account.student.key,
                              now[i].stranger));
    students.push_back(&account.student);
  }
  people::makeKeysUnique(students);
  return accounts;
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

Accounts::Accounts(Records& records, const fs::path& roster, const std::string& encoding, fs::path linksFile,
                   std::string url, session::Status& status)
    : records_(records), linksFile_(std::move(linksFile)), url_(std::move(url)) {
  std::vector<Account> accounts = enrolled(records.accounts(), people::readRoster(roster, encoding), status);
  records.save(accounts);
  if (records.teacherToken().empty()) records.setTeacherToken(newToken());
  publish();
}

void Accounts::publish() {
  std::vector<Account> accounts = records_.accounts();
  std::ranges::sort(accounts, {}, [](const Account& account) { return account.student.key; });
  std::map<std::string, Caller> callers;
  const auto admit = [&](const std::optional<Account>& student, const std::string& token) {
    const Caller caller{student, sha256("for a cookie " + token), sha256("for a form " + token)};
    callers[sha256("token " + token)] = callers[sha256("cookie " + caller.cookie)] = caller;
  };
  admit(std::nullopt, records_.teacherToken());
  Sheet links{.rows = {{{"student", "token", "link"}}}, .style = {.lineEnd = "\n"}};
  for (const Account& account : accounts) {
    if (account.token.empty()) continue;
    admit(account, account.token);
    const std::string& key = account.student.key;
    const bool isFormula = key.find_first_of("=+-@") == 0;
    links.rows.push_back(
        {{isFormula ? report::spreadsheetText(key) : key, account.token, linkOf(account.token)}});
  }
  {
    const std::lock_guard lock(mutex_);
    accounts_ = std::move(accounts);
    bySecretHash_ = std::move(callers);
  }
  writePrivately(linksFile_, formatSheet(links));
}

std::vector<Account> Accounts::all() const {
  const std::lock_guard lock(mutex_);
  return accounts_;
}

std::optional<Account> Accounts::withId(std::int64_t id) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(accounts_, id, &Account::id);
  return found == accounts_.end() ? std::nullopt : std::optional(*found);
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
    std::vector<Account> changed{withId(*id).value()};
    changed[0].token = newToken();
    records_.save(changed);
  } else {
    records_.setTeacherToken(newToken());
  }
  publish();
}

bool areSameSecret(const std::string& one, const std::string& other) {
  return one.size() == other.size() && CRYPTO_memcmp(one.data(), other.data(), one.size()) == 0;
}

}  // namespace judge::serve
