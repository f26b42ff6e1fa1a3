#include "explain/secret_inputs.hpp"

#include <algorithm>
#include <cmath>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace judge::explain {
namespace {

constexpr std::size_t kBeginningBytes = 2 * kKiB;

/// With one space between words.
std::string evenlySpaced(std::string text) {
  std::size_t kept = 0;
  for (const char c : text) {
    const bool isSpace = c == ' ' || (c >= '\t' && c <= '\r');
    if (!isSpace || (kept > 0 && text[kept - 1] != ' ')) text[kept++] = isSpace ? ' ' : c;
  }
  text.resize(kept > 0 && text[kept - 1] == ' ' ? kept - 1 : kept);
  return text;
}

std::string fingerprintOf(const job::Blob& input) {
  return sha256(evenlySpaced(input.text()));
}

/// Without the first line, or the first word of an only line: those hold the sizes.
std::string beginningOf(const job::Blob& input) {
  const std::string text(trimmed(input.text(2 * kBeginningBytes)));
  const std::size_t lineEnd = text.find('\n');
  return evenlySpaced(
      text.substr((lineEnd != std::string::npos ? lineEnd : text.find(' ')) + 1, kBeginningBytes));
}

/// The length from which a random part of the text matches some part of it less than once in a hundred times.
std::size_t tellingLength(const std::string& text) {
  std::map<char, double> shares;
  for (const char c : text) shares[c] += 1.0 / text.size();
  double bitsEach = 0;
  for (const auto& [c, share] : shares) bitsEach -= share * std::log2(share);
  return std::max(4.0, std::ceil(std::log2(100.0 * text.size()) / std::max(0.5, bitsEach)));
}

}  // namespace

SecretInputs::SecretInputs(const std::vector<grading::TestData>& tests) {
  std::set<std::string> samples;
  for (const grading::TestData& data : tests) {
    if (!data.test.secret) samples.insert(fingerprintOf(data.input));
  }
  for (const grading::TestData& data : tests) {
    std::string fingerprint = fingerprintOf(data.input);
    if (!data.test.traits().hasInput || samples.contains(fingerprint)) continue;
    fingerprints_.insert(std::move(fingerprint));
    beginningsAndSizes_.emplace_back(beginningOf(data.input), data.input.size());
  }
}

bool SecretInputs::contains(const job::Blob& input) const {
  return fingerprints_.contains(fingerprintOf(input));
}

bool SecretInputs::beginsOne(const job::Blob& input) const {
  const std::string beginning = beginningOf(input);
  return std::ranges::any_of(beginningsAndSizes_, [&](const auto& secret) {
    const bool isShorter = beginning.size() < secret.first.size() || input.size() + kKiB < secret.second;
    return isShorter && secret.first.starts_with(beginning);
  });
}

SecretParts::SecretParts(const std::vector<grading::TestData>& tests, WordSet keywords)
    : keywords_(std::move(keywords)) {
  std::string shown;
  for (const grading::TestData& data : tests) {
    if (!data.test.secret) shown += essenceOf(data.input.text()) + "\n";
  }
  for (const grading::TestData& data : tests) {
    const std::string text = data.test.secret ? essenceOf(data.input.text()) : "";
    if (text.size() < 4) continue;
    const std::size_t length = std::min(text.size(), tellingLength(text));
    for (std::size_t at = 0; at + length <= text.size(); ++at) {
      // 1000 and aaab could be anybody's, so a part goes on until it has three different characters.
      const std::string longest = text.substr(at, length + 32);
      const std::size_t second = longest.find_first_not_of(longest[0]);
      const std::size_t third = second == std::string::npos
                                    ? second
                                    : longest.find_first_not_of(std::string{longest[0], longest[second]});
      if (third == std::string::npos) continue;
      const std::string part = longest.substr(0, std::max(length, third + 1));
      if (shown.find(part) == std::string::npos) partsByLength_[part.size()].insert(part);
    }
  }
}

/// Without blanks and keywords.
std::string SecretParts::essenceOf(std::string_view input) const {
  std::string essence;
  for (const std::string& word : splitWords(input)) essence += keywords_.contains(word) ? "" : word;
  return essence;
}

bool SecretParts::showIn(std::string_view input) const {
  const std::string text = essenceOf(input);
  for (const auto& [length, parts] : partsByLength_) {
    for (std::size_t at = 0; at + length <= text.size(); ++at) {
      if (parts.contains(std::string_view(text).substr(at, length))) return true;
    }
  }
  return false;
}

}  // namespace judge::explain
