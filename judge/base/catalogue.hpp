#pragma once

#include <map>
#include <string>
#include <vector>

namespace judge::inline base {

inline const std::string kEnglish = "en";

/// A sentence of the catalogue, before a language is chosen.
struct Message {
  std::string key;
  std::map<std::string, std::string> values;  ///< For its placeholders.

  bool operator==(const Message&) const = default;
};

struct CatalogueEntry {
  std::string key;
  std::map<std::string, std::string> sentences;  ///< By language.
};

/// data/messages.yaml, in its order.
const std::vector<CatalogueEntry>& catalogue();

/// One sentence on each line, printable. A key, language or value that is missing throws.
std::string renderMessages(const std::vector<Message>& messages, const std::string& language);

/// The messages with only the values that their sentences show, and those printable: fit to be stored.
std::vector<Message> withShownValues(std::vector<Message> messages);

}  // namespace judge::inline base
