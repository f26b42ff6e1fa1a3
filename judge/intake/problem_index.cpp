#include "intake/problem_index.hpp"

#include <algorithm>

#include "base/encoding.hpp"

namespace judge::intake {
namespace {

/// A name such as "A" or "2" turns up in other names by chance.
constexpr std::size_t kLongestChanceName = 2;

bool isHeadingWord(const std::string& word) {
  static const WordSet words = wordSet(
      "problem prob task exercise ex question q p t part lab hw homework assignment solution sol "
      "第 题 題 问 問 目 作 业 業 实 验 實 驗");
  return words.contains(word);
}

bool isVersionWord(const std::string& word) {
  static const WordSet words = wordSet(
      "v ver version final new fixed fix updated update revised corrected latest copy kopie resubmit "
      "resubmission resubmitted attempt late 副 本 複 製 最 终 終 新 版 修 改 正 重 交");
  return words.contains(word);
}

bool saysAside(const std::string& text) {
  static const WordSet words = wordSet(
      "test tests testing tester gen generator brute bruteforce stress checker old backup bak checkpoint "
      "example "
      "examples template starter vendor external extern thirdparty googletest 测试 測試 对拍 备份 備份 旧 "
      "舊");
  const std::vector<Word> parts = wordsOf(text);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (words.contains(parts[i].text)) return true;
    if (i > 0 && words.contains(squashed(parts, i - 1, i + 1))) return true;
  }
  return false;
}

/// Whether the words around `first` to `end` only say who wrote it, and which version it is.
bool restIsFiller(const std::vector<Word>& words, std::size_t first, std::size_t end,
                  const std::string& owner, bool numbersAreVersions) {
  const std::vector<Word> own = words.size() > end - first ? wordsOf(owner) : std::vector<Word>();
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Word& word = words[i];
    if ((i >= first && i < end) || isHeadingWord(word.text) || isVersionWord(word.text)) continue;
    if (std::ranges::find(own, word.text, &Word::text) != own.end()) continue;
    const bool extendsName = i == end && word.begin == words[i - 1].end;
    if (!word.isNumber() || !numbersAreVersions || extendsName) return false;
  }
  return true;
}

}  // namespace

ProblemIndex::ProblemIndex(const std::vector<ProblemNames>& problems) {
  for (const ProblemNames& problem : problems) {
    names_.insert(problem.name);
    if (problem.wanted.namesFiles()) wanted_[problem.name] = problem.wanted;
    byFoldedName_[foldedText(problem.name)].insert(problem.name);
    bySquashedName_[squashed(problem.name)].insert(problem.name);
  }
  // A problem's own name is never lost to another's title.
  const auto ownNames = bySquashedName_;
  for (const ProblemNames& problem : problems) {
    for (const std::string& other : problem.otherNames) {
      if (!ownNames.contains(squashed(other))) bySquashedName_[squashed(other)].insert(problem.name);
    }
  }
  for (const auto& entry : bySquashedName_) longestName_ = std::max(longestName_, entry.first.size());
}

NameMatch ProblemIndex::match(const std::string& stem, const std::string& owner) const {
  if (names_.contains(stem)) return {.problems = {stem}, .fit = Fit::Whole, .end = stem.size()};
  if (const auto found = byFoldedName_.find(foldedText(stem)); found != byFoldedName_.end()) {
    return {.problems = found->second, .fit = Fit::Whole, .end = stem.size()};
  }
  NameMatch whole = matchWords(stem, owner);
  const Resubmission again = resubmissionOf(stem);
  if (again.number == 0) return whole;
  NameMatch base = match(again.base, owner);
  if (base.fit == Fit::None) return whole;
  // "sum-2" may be a second sum, or the problem sum2.
  if (!again.isCertain) base.problems.merge(whole.problems);
  return base;
}

NameMatch ProblemIndex::matchWords(const std::string& stem, const std::string& owner) const {
  const std::vector<Word> words = wordsOf(stem);
  NameMatch match;
  std::size_t covered = 0;
  for (std::size_t first = 0; first < words.size(); ++first) {
    for (std::size_t end = std::min(words.size(), first + longestName_); end > std::max(first, covered);
         --end) {
      const auto found = bySquashedName_.find(squashed(words, first, end));
      if (found == bySquashedName_.end()) continue;
      const bool isShort = found->first.size() <= kLongestChanceName;
      const bool isWhole = restIsFiller(words, first, end, owner, !isShort);
      if (isShort && !isWhole) continue;
      match.problems.insert(found->second.begin(), found->second.end());
      match.fit = isWhole ? Fit::Whole : Fit::Part;
      match.begin = words[first].begin;
      match.end = words[end - 1].end;
      covered = end;
    }
  }
  match.isAside =
      match.fit != Fit::Whole && saysAside(stem.substr(0, match.begin) + " " + stem.substr(match.end));
  return match;
}

}  // namespace judge::intake
