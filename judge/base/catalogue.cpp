#include "base/catalogue.hpp"

#include <fmt/args.h>

#include <algorithm>

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"

namespace judge::inline base {
namespace {

std::vector<CatalogueEntry> readCatalogue() {
  std::vector<CatalogueEntry> entries;
  for (const auto& [key, sentences] : Yaml::parse(dataFile("messages.yaml"), "messages.yaml").entries()) {
    entries.push_back({key});
    for (const auto& [language, text] : sentences.entries()) entries.back().sentences[language] = text.text();
  }
  return entries;
}

const std::string& sentenceFor(const std::string& key, const std::string& language) {
  const auto entry = std::ranges::find(catalogue(), key, &CatalogueEntry::key);
  if (entry == catalogue().end()) throw JudgeError("messages.yaml lacks the key '{}'", key);
  return entry->sentences.at(language);
}

/// In a notebook, a sentence gives a line with its cell.
std::string sentenceOf(const Message& message, const std::string& language) {
  std::string sentence = sentenceFor(message.key, language);
  if (!message.values.contains("cell") || contains(sentence, "{cell}")) return sentence;
  sentence = replaced(std::move(sentence), "line {line}", "cell {cell}, line {line}");
  sentence = replaced(std::move(sentence), "Line {line}", "Cell {cell}, line {line}");
  return replaced(std::move(sentence), "第 {line} 行", "第 {cell} 个单元格的第 {line} 行");
}

}  // namespace

const std::vector<CatalogueEntry>& catalogue() {
  static const std::vector<CatalogueEntry> entries = readCatalogue();
  return entries;
}

std::string renderMessages(const std::vector<Message>& messages, const std::string& language) {
  std::vector<std::string> lines;
  for (const Message& message : messages) {
    const std::string sentence = sentenceOf(message, language);
    fmt::dynamic_format_arg_store<fmt::format_context> values;
    if (contains(sentence, "{previous}") && !lines.empty()) {
      values.push_back(fmt::arg("previous", lines.back()));
      lines.pop_back();
    }
    for (const auto& [name, value] : message.values) values.push_back(fmt::arg(name.c_str(), value));
    lines.push_back(printableLine(fmt::vformat(sentence, values)));
  }
  return joined(lines, "\n");
}

std::vector<Message> withShownValues(std::vector<Message> messages) {
  for (Message& message : messages) {
    const std::string sentence = sentenceOf(message, kEnglish);
    std::erase_if(message.values,
                  [&](const auto& value) { return !contains(sentence, "{" + value.first + "}"); });
    for (auto& [name, value] : message.values) value = printableLine(value);
  }
  return messages;
}

}  // namespace judge::inline base
