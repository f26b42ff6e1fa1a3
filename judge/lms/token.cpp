#include "lms/token.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/units.hpp"

namespace judge::lms {
namespace {

constexpr const char* kTokenVariable = "JUDGE_SITE_TOKEN";

std::string& givenToken() {
  static std::string token;
  return token;
}

fs::path tokenFileOf(const std::string& root) {
  if (tokenFolder().empty())
    throw OperatorError("there is no HOME to keep a token in; set {}", kTokenVariable);
  return tokenFolder() / replaced(replaced(root, "://", "_"), "/", "%2F");
}

}  // namespace

fs::path tokenFolder() {
  for (const auto& [variable, below] : {std::pair("XDG_CONFIG_HOME", ""), std::pair("HOME", ".config")}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value == '/') return fs::path(value) / below / "judge/tokens";
  }
  return {};
}

void takeTokenFromEnvironment() {
  char* value = std::getenv(kTokenVariable);
  if (value == nullptr) return;
  givenToken() = value;
  unsetenv(kTokenVariable);
  std::memset(value, 0, givenToken().size());  // /proc shows these very bytes.
}

const std::string& tokenFromEnvironment() {
  return givenToken();
}

std::string checkedToken(std::string_view text, const std::string& source) {
  text = trimmed(text);
  if (text.empty() || text.size() > 4 * kKiB ||
      std::ranges::any_of(text, [](char c) { return c <= ' ' || c > '~'; }))
    throw OperatorError("{}: expected a token, which is one word", source);
  return std::string(text);
}

std::string tokenFor(const std::string& root) {
  if (!givenToken().empty()) return checkedToken(givenToken(), kTokenVariable);
  const fs::path file = tokenFileOf(root);
  if (!entryExists(file))
    throw OperatorError("there is no token for {0}; run `judge login {0}`, or set {1}", root, kTokenVariable);
  if ((fs::status(file).permissions() & (fs::perms::group_all | fs::perms::others_all)) != fs::perms::none) {
    throw OperatorError(
        "{}: other users may have read this token; revoke it on the site, and run `judge login {}`",
        file.string(), root);
  }
  return checkedToken(readStart(file, 8 * kKiB), file.string());
}

fs::path storeToken(const std::string& root, const std::string& token) {
  fs::path file = tokenFileOf(root);
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  if (!error) fs::permissions(file.parent_path(), fs::perms::owner_all, error);
  if (error) throw OperatorError("{}: {}", file.parent_path().string(), error.message());
  const fs::path draft = temporarySibling(file);
  const UniqueFd fd(open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600));
  if (!fd || write(fd.get(), token.data(), token.size()) != std::ssize(token) ||
      rename(draft.c_str(), file.c_str()) != 0) {
    const std::string cause = lastError();
    unlink(draft.c_str());
    throw OperatorError("{}: {}", file.string(), cause);
  }
  return file;
}

bool forgetToken(const std::string& root) {
  return fs::remove(tokenFileOf(root));
}

}  // namespace judge::lms
