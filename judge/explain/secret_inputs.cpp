#include "explain/secret_inputs.hpp"

#include <algorithm>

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

}  // namespace

SecretInputs::SecretInputs(const std::vector<grading::TestData>& tests) {
  std::set<std::string> samples;
  for (const grading::TestData& data : tests) {
    if (!data.test.secret) samples.insert(fingerprintOf(data.input));
  }
  for (const grading::TestData& data : tests) {
    std::string fingerprint = fingerprintOf(data.input);
    if (samples.contains(fingerprint)) continue;
    fingerprints_.insert(std::move(fingerprint));
    beginningsAndSizes_.emplace_back(beginningOf(data.input), data.input.size());
  }
}

bool SecretInputs::contains(const job::Blob& input) const {
  return fingerprints_.contains(fingerprintOf(input));
}

bool SecretInputs::beginsOne(const job::Blob& input) const {
  const std::string beginning = beginningOf(input);
  return std::any_of(beginningsAndSizes_.begin(), beginningsAndSizes_.end(), [&](const auto& secret) {
    const bool isShorter = beginning.size() < secret.first.size() || input.size() + kKiB < secret.second;
    return isShorter && secret.first.starts_with(beginning);
  });
}

}  // namespace judge::explain
