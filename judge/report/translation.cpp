#include "report/translation.hpp"

#include <fmt/args.h>

#include <map>

#include "base/data.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"

namespace judge::report {
namespace {

constexpr std::string_view kLanguageFolder = "report/lang/";
constexpr int kMaxMessageNesting = 4;

/// An English message with gaps. `{*}` and `{previous}` hold another message, and any other a value.
class MessageForm {
 public:
  MessageForm(std::string_view english, std::string foreign) : foreign_(std::move(foreign)) {
    static const Pattern gap(R"(\{(\w*|\*)\})");
    std::size_t done = 0;
    for (const Pattern::Match& match : gap.findAll(english)) {
      words_.emplace_back(english.substr(done, match.begin - done));
      gapNames_.push_back(match.groups[1]);
      done = match.end;
    }
    words_.emplace_back(english.substr(done));
  }

  /// Nothing if `line` has another form.
  template <class Translate>
  std::optional<std::string> apply(std::string_view line, const Translate& inner) const {
    if (words_.size() == 1) return line == words_[0] ? std::optional(foreign_) : std::nullopt;
    if (!line.starts_with(words_.front())) return std::nullopt;
    line.remove_prefix(words_.front().size());
    if (!line.ends_with(words_.back())) return std::nullopt;
    line.remove_suffix(words_.back().size());
    std::vector<std::string_view> gaps;
    for (std::size_t word = 1; word + 1 < words_.size(); ++word) {
      const std::size_t end = line.find(words_[word]);
      if (end == std::string::npos) return std::nullopt;
      gaps.push_back(line.substr(0, end));
      line.remove_prefix(end + words_[word].size());
    }
    gaps.push_back(line);
    fmt::dynamic_format_arg_store<fmt::format_context> values;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      const std::string& name = gapNames_[i];
      values.push_back(
          fmt::arg(name.c_str(), name == "*" || name == "previous" ? inner(gaps[i]) : std::string(gaps[i])));
    }
    return fmt::vformat(foreign_, values);
  }

 private:
  std::vector<std::string> words_;  ///< Before, between and after the gaps.
  std::vector<std::string> gapNames_;
  std::string foreign_;
};

struct Dictionary {
  std::map<std::string, std::string, std::less<>> phrases;
  std::vector<MessageForm> messages;

  std::string lineOf(std::string_view line, int depth = 0) const {
    const auto inner = [&](std::string_view part) { return lineOf(part, depth + 1); };
    for (std::size_t form = 0; form < messages.size() && depth < kMaxMessageNesting; ++form) {
      if (const auto foreign = messages[form].apply(line, inner)) return *foreign;
    }
    return std::string(line);
  }
};

std::map<std::string, Dictionary> readDictionaries() {
  std::map<std::string, Dictionary> dictionaries;
  for (const auto& [name, text] : dataFiles()) {
    if (!name.starts_with(kLanguageFolder)) continue;
    const Yaml file = Yaml::parse(text, std::string(name));
    const std::string language = fs::path(name).stem();
    Dictionary& dictionary = dictionaries[language];
    if (dictionary.messages.empty()) {
      for (const auto& [key, sentences] : catalogue())
        dictionary.messages.emplace_back(sentences.at(kEnglish), sentences.at(language));
    }
    for (const auto& [english, foreign] : file["phrases"].entries())
      dictionary.phrases[english] = foreign.text();
    for (const auto& [english, foreign] : file["messages"].entries())
      dictionary.messages.emplace_back(english, foreign.text());
  }
  return dictionaries;
}

/// Null for English, and for a language of a later release.
const Dictionary* dictionaryOf(const std::string& language) {
  if (language == kEnglish) return nullptr;
  static const std::map<std::string, Dictionary> dictionaries = readDictionaries();
  const auto found = dictionaries.find(language);
  return found == dictionaries.end() ? nullptr : &found->second;
}

}  // namespace

std::vector<std::string> pageLanguages() {
  std::vector<std::string> codes{kEnglish};
  for (const auto& [name, text] : dataFiles()) {
    // The files of the folders below add to these.
    if (name.starts_with(kLanguageFolder) && name.rfind('/') < kLanguageFolder.size())
      codes.push_back(fs::path(name).stem());
  }
  return codes;
}

std::string translatedPhrase(std::string_view phrase, const std::string& language) {
  const Dictionary* dictionary = dictionaryOf(language);
  if (dictionary == nullptr) return std::string(phrase);
  const auto found = dictionary->phrases.find(phrase);
  if (found == dictionary->phrases.end()) throw JudgeError("{}.yaml lacks the phrase '{}'", language, phrase);
  return found->second;
}

std::string translatedMessage(std::string_view message, const std::string& language) {
  const Dictionary* dictionary = dictionaryOf(language);
  if (dictionary == nullptr) return std::string(message);
  std::vector<std::string> lines = splitLines(message);
  for (std::string& line : lines) line = dictionary->lineOf(line);
  return joined(lines, "\n");
}

std::string translatedText(const Annotation& annotation, const std::string& language) try {
  if (annotation.messages.empty()) return translatedMessage(annotation.text, language);
  return renderMessages(annotation.messages, language);
} catch (const std::exception&) {
  return translatedMessage(annotation.text, language);
}

}  // namespace judge::report
