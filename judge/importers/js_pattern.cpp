#include "importers/js_pattern.hpp"

#include <cctype>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace judge::importers {
namespace {

/// `after` is what follows the backslash, with any digits or name that belong to it.
std::string escapeFromJavaScript(const std::string& after, bool isInClass) {
  const char c = after[0];
  if (c == 'w') return "[A-Za-z0-9_]";
  if (c == 'W') return "[^A-Za-z0-9_]";
  if (c == 'v') return "\\x0B";
  if (c == '0') return "\\x00";
  if (c == 'b' && isInClass) return "\\x08";
  // JavaScript takes any other letter, such as the A of \A, for itself.
  const bool isKnown =
      after.size() > 1 || std::isalpha(static_cast<unsigned char>(c)) == 0 || contains("bBdDsSfnrt", after);
  return isKnown ? "\\" + after : after;
}

std::string classFromJavaScript(const std::string& text) {
  static const Pattern part(R"((?s)\\(x\p{AHex}{2}|u\p{AHex}{4}|c[A-Za-z]|.)(-?)|--|[\[&:{}$])");
  if (text == "[^]") return "[\\s\\S]";
  if (text == "[]") return "[^\\s\\S]";
  return "[" + part.replaceAll(text.substr(1), [](const Pattern::Groups& groups) {
    if (groups[1].empty()) return groups[0] == "--" ? std::string("-\\-") : "\\" + groups[0];
    const bool isSet = contains("wWdDsS", groups[1]);
    return escapeFromJavaScript(groups[1], true) + (isSet && !groups[2].empty() ? "\\-" : groups[2]);
  });
}

}  // namespace

std::string patternFromJavaScript(const std::string& pattern) {
  static const Pattern part(R"((?s)\\(x\p{AHex}{2}|u\p{AHex}{4}|c[A-Za-z]|k<\w+>|.))"
                            R"(|\[(?:\\.|[^\]\\])*+\]|\{\d+(?:,\d*)?\}|[\^$.{}])");
  return part.replaceAll(pattern, [](const Pattern::Groups& groups) -> std::string {
    const std::string& text = groups[0];
    if (!groups[1].empty()) return escapeFromJavaScript(groups[1], false);
    if (text[0] == '[') return classFromJavaScript(text);
    if (text == "^") return "\\A";
    if (text == "$") return "\\z";
    if (text == ".") return "[^\\r\\n]";
    return text.size() == 1 ? "\\" + text : text;
  });
}

}  // namespace judge::importers
