#include "importers/grading_file.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "base/text.hpp"

namespace judge::importers {
namespace {

/// The emitter's block has no way to say that it starts with a space, or ends in other than one line feed.
bool fitsBlock(const std::string& text) {
  return text.ends_with('\n') && !text.ends_with("\n\n") && text[0] != ' ' && text[0] != '\n' &&
         text[0] != '\t' && printable(text) == text && std::ranges::count(text, '\n') > 1;
}

/// Whether other readers of YAML, such as an editor's, would take it for a number or a flag.
bool looksLikeValue(const std::string& text) {
  return parseNumber(text) || isOneOf(lowerAscii(text), {"true", "false", "yes", "no", "on", "off"});
}

void emitSetting(YAML::Emitter& out, const Settings& value) {
  if (value.is_object()) {
    out << YAML::BeginMap;
    for (const auto& [key, member] : value.items()) {
      out << key;
      emitSetting(out, member);
    }
    out << YAML::EndMap;
  } else if (value.is_array()) {
    constexpr std::size_t kLongestInLine = 80;
    if (std::ranges::all_of(value, &Settings::is_primitive) &&
        value.dump(-1, ' ', false, Settings::error_handler_t::replace).size() < kLongestInLine)
      out << YAML::Flow;
    out << YAML::BeginSeq;
    for (const Settings& member : value) emitSetting(out, member);
    out << YAML::EndSeq;
  } else if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    if (fitsBlock(text)) {
      out << YAML::Literal;
    } else if (looksLikeValue(text) || printableLine(text) != text) {
      out << YAML::DoubleQuoted;
    }
    out << text;
  } else {
    out << value.dump();
  }
}

}  // namespace

void writeGradingFile(const fs::path& folder, const Settings& settings) {
  YAML::Emitter out;
  emitSetting(out, settings);
  writeFile(folder / "grading.yaml", std::string(out.c_str(), out.size()) + "\n");
}

}  // namespace judge::importers
