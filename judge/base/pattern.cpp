#include "base/pattern.hpp"

#include <unicode/regex.h>

#include <chrono>

#include "base/error.hpp"

namespace judge::inline base {
namespace {

/// ICU counts a step for backtracking, but not for scanning. So the clock stops what the steps do not.
class SearchBudget {
 public:
  explicit SearchBudget(int& steps)
      : steps_(steps), deadline_(now() + 4 * std::chrono::milliseconds(steps) + std::chrono::seconds(1)) {}

  static UBool takeStep(const void* self, std::int32_t /*steps*/) {
    const auto& budget = *static_cast<const SearchBudget*>(self);
    return static_cast<UBool>(--budget.steps_ >= 0 && now() < budget.deadline_);
  }
  static UBool tryNextPlace(const void* self, std::int64_t /*place*/) {
    const auto& budget = *static_cast<const SearchBudget*>(self);
    return static_cast<UBool>(++budget.places_ % 256 != 0 || now() < budget.deadline_);
  }

 private:
  static std::chrono::steady_clock::time_point now() { return std::chrono::steady_clock::now(); }

  int& steps_;
  std::chrono::steady_clock::time_point deadline_;
  mutable unsigned places_ = 0;
};

}  // namespace

struct Pattern::Compiled {
  std::unique_ptr<icu::RegexPattern> pattern;
};

Pattern::Pattern(std::string_view expression) {
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::RegexPattern> pattern(icu::RegexPattern::compile(
      icu::UnicodeString::fromUTF8(expression), UREGEX_MULTILINE | UREGEX_UNIX_LINES, status));
  if (U_FAILURE(status)) throw JudgeError("bad pattern {}: {}", expression, u_errorName(status));
  compiled_ = std::make_shared<const Compiled>(Compiled{std::move(pattern)});
}

std::vector<Pattern::Match> Pattern::findAll(std::string_view text, int* steps) const {
  return findUpTo(text.size() + 1, text, steps);
}

std::optional<Pattern::Match> Pattern::find(std::string_view text, int* steps) const {
  std::vector<Match> matches = findUpTo(1, text, steps);
  return matches.empty() ? std::nullopt : std::optional(std::move(matches.front()));
}

std::string Pattern::replaceAll(std::string_view text,
                                const std::function<std::string(const Groups&)>& replace, int* steps) const {
  std::string result;
  std::size_t done = 0;
  for (const Match& match : findAll(text, steps)) {
    result.append(text, done, match.begin - done).append(replace(match.groups));
    done = match.end;
  }
  return result.append(text, done);
}

std::vector<Pattern::Match> Pattern::findUpTo(std::size_t count, std::string_view text, int* steps) const {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUTextPointer input(utext_openUTF8(nullptr, text.data(), text.size(), &status));
  const std::unique_ptr<icu::RegexMatcher> matcher(compiled_->pattern->matcher(status));
  if (U_FAILURE(status)) throw JudgeError("cannot search text: {}", u_errorName(status));
  int own = kSearchSteps;
  if (steps == nullptr) steps = &own;
  const SearchBudget budget(*steps);
  matcher->reset(input.getAlias()).setMatchCallback(SearchBudget::takeStep, &budget, status);
  matcher->setFindProgressCallback(SearchBudget::tryNextPlace, &budget, status);
  std::vector<Match> matches;
  while (matches.size() < count && matcher->find(status) != 0) {
    Match& match = matches.emplace_back();
    match.begin = matcher->start(status);
    match.end = matcher->end(status);
    for (int group = 0; group <= matcher->groupCount(); ++group) {
      const int begin = matcher->start(group, status);
      match.groups.emplace_back(begin < 0 ? "" : text.substr(begin, matcher->end(group, status) - begin));
    }
  }
  if (U_FAILURE(status)) *steps = -1;
  return matches;
}

}  // namespace judge::inline base
