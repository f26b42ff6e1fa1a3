#pragma once

#include <map>
#include <string>
#include <vector>

namespace judge::explain {

/// A sentence of data/explain/messages.yaml, before a language is chosen.
struct Message {
  std::string key;
  std::map<std::string, std::string> values;  ///< For its placeholders.
};

/// The catalogue's language codes, the default first.
const std::vector<std::string>& messageLanguages();

/// One sentence on each line, printable. A key or a placeholder that is missing throws.
std::string wordsOf(const std::vector<Message>& messages, const std::string& language);

}  // namespace judge::explain
