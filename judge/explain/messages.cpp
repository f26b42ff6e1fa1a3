#include "explain/messages.hpp"

#include <fmt/args.h>

#include "base/data.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"

namespace judge::explain {
namespace {

using Catalogue = std::map<std::string, std::map<std::string, std::string>>;

Catalogue readCatalogue() {
  Catalogue catalogue;
  for (const auto& [key, texts] : Yaml::parse(dataFile("explain/messages.yaml"), "messages.yaml").entries()) {
    for (const std::string& language : messageLanguages()) catalogue[key][language] = texts[language].text();
  }
  return catalogue;
}

}  // namespace

const std::vector<std::string>& messageLanguages() {
  static const std::vector<std::string> codes{"en", "zh"};
  return codes;
}

std::string wordsOf(const std::vector<Message>& messages, const std::string& language) {
  static const Catalogue catalogue = readCatalogue();
  std::vector<std::string> lines;
  for (const Message& message : messages) {
    fmt::dynamic_format_arg_store<fmt::format_context> values;
    for (const auto& [name, value] : message.values) values.push_back(fmt::arg(name.c_str(), value));
    lines.push_back(printableLine(fmt::vformat(catalogue.at(message.key).at(language), values)));
  }
  return joined(lines, "\n");
}

}  // namespace judge::explain
