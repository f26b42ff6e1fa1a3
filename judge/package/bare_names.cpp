#include "package/bare_names.hpp"

#include <cctype>

#include "base/text.hpp"
#include "package/reading.hpp"

namespace judge::package {
namespace {

/// Runs of letters and runs of digits, in lower case.
std::vector<std::string> nameParts(const std::string& name) {
  std::string spaced;
  for (const char c : lowerAscii(name)) {
    const auto isDigit = [](char x) { return x >= '0' && x <= '9'; };
    const auto byte = static_cast<unsigned char>(c);
    if (!spaced.empty() && isDigit(c) != isDigit(spaced.back())) spaced += ' ';
    spaced += byte < 0x80 && !std::isalnum(byte) ? ' ' : c;
  }
  for (const std::string word : {"input", "output", "answer", "expected"}) {
    spaced = replaced(replaced(spaced, fmt::format("{}s", word), word), word, fmt::format(" {} ", word));
  }
  return splitWords(spaced);
}

std::optional<bool> namesInput(const std::string& word) {
  if (isOneOf(word, {"in", "inp", "input"})) return true;
  if (isOneOf(word, {"out", "output", "ans", "answer", "expected"})) return false;
  return std::nullopt;
}

}  // namespace

std::optional<BareName> readBareName(const fs::path& relative) {
  fs::path stem = relative;
  const auto extension = [&] { return lowerAscii(stem.extension().string()); };
  if (isOneOf(extension(), {".txt", ".dat"})) stem.replace_extension();

  std::optional<bool> byExtension;
  if (!extension().empty()) {
    byExtension =
        isOneOf(extension(), {".a", ".sol", ".ok", ".res"}) ? false : namesInput(extension().substr(1));
  }
  if (byExtension) {
    stem.replace_extension();
  } else if (stem == relative && extension().find_first_not_of(".0123456789") != std::string::npos) {
    return std::nullopt;
  }

  std::optional<bool> byWord;
  std::vector<std::string> rest;
  for (const std::string& part : nameParts(stem.string())) {
    if (namesInput(part)) {
      byWord = namesInput(part);
    } else {
      rest.push_back(part);
    }
  }
  if (!byExtension && !byWord) return std::nullopt;
  return BareName{byExtension ? *byExtension : *byWord, stem.string(), joined(rest, " ")};
}

bool isBareSample(const std::string& name) {
  const std::string lower = lowerAscii(name);
  const auto says = [&](const char* word) { return lower.find(word) != std::string::npos; };
  return (lower.starts_with("sample") || lower.starts_with("example")) && !says("secret") && !says("hidden");
}

}  // namespace judge::package
