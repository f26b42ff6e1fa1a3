#include "git/address.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"

namespace judge::git {
namespace {

const Pattern& braces() {
  static const Pattern pattern(R"(\{([^{}]*)\})");
  return pattern;
}

/// Cells may come from students, as their logins on the host do.
std::string checkedCell(const std::string& column, const std::string& cell, bool isInUrl) {
  static const Pattern name(R"(\A[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.+@ -]{0,199}\z)");
  if (cell.empty()) throw OperatorError("has no '{}'", column);
  if (!name.find(cell) || contains(cell, ".."))
    throw OperatorError("has '{}' as '{}', which cannot be a part of an address",
                        shortened(printableLine(cell), 100), column);
  return isInUrl ? replaced(cell, " ", "%20") : cell;
}

}  // namespace

std::string withoutSecrets(const std::string& text) {
  // A password may hold a slash or a space, though git then cannot use it.
  static const Pattern user(R"((://)(?:[^\s/]*|[^\s/:]*:(?!\d+/)[^\n@]*)@)");
  static const Pattern query(R"((://[^\s?]*)\?[^\s']*)");
  const auto keepFirst = [](const Pattern::Groups& groups) { return groups[1]; };
  return query.replaceAll(user.replaceAll(text, keepFirst), keepFirst);
}

AddressPattern::AddressPattern(std::string text, const fs::path& folder) : text_(std::move(text)) {
  static const Pattern remote(R"(\A[^/]*:)");
  static const Pattern fixedHost(R"(\A(?:[a-z][a-z0-9+.-]*://[^/{}]+/|[^/:{}]+:(?!//|:)))");
  if (text_.starts_with("file://")) text_.erase(0, std::size("file://") - 1);
  isLocal_ = !remote.find(text_);
  folder_ = fs::absolute(folder / ".");
  const std::string fixed = braces().replaceAll(text_, [](const Pattern::Groups&) { return ""; });
  if (columns().empty() || fixed.find_first_of("{}") != std::string::npos)
    throw OperatorError(
        "needs a column of the roster in braces, as in https://git.example.org/lab1-{{login}}.git");
  if (!isLocal_ && (text_.starts_with('-') || !fixedHost.find(text_)))
    throw OperatorError("braces can stand only in the path, after the host");
}

std::vector<std::string> AddressPattern::columns() const {
  std::vector<std::string> names;
  for (const Pattern::Match& match : braces().findAll(text_)) names.push_back(match.groups[1]);
  return names;
}

Address AddressPattern::filled(const std::function<std::string(const std::string&)>& cellOf) const {
  const std::string text = braces().replaceAll(text_, [&](const Pattern::Groups& groups) {
    return checkedCell(groups[1], cellOf(groups[1]), contains(text_, "://"));
  });
  if (!isLocal_) return {text};
  const fs::path base = fs::path(text_.substr(0, text_.find('{'))).parent_path();
  return {text, (folder_ / text).lexically_normal(), (folder_ / base).lexically_normal()};
}

}  // namespace judge::git
