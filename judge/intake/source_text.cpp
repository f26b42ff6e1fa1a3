#include "intake/source_text.hpp"

#include "base/encoding.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "source/lexer.hpp"

namespace judge::intake {

/// Python reads a file in the encoding that its first lines name, so they must not go on naming the old one.
std::string decodeSource(const std::string& name, const std::string& bytes, const std::string& encoding) {
  static const Pattern declaration(R"(\A(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+))");
  std::string text = savedText(bytes, encoding);
  const auto declared =
      source::syntaxOf(name) == source::Syntax::Python ? declaration.find(text) : std::nullopt;
  if (!declared) return text;
  const std::string& own = declared->groups[1];
  if (isKnownEncoding(own) && !lowerAscii(own).starts_with("utf")) text = savedText(bytes, own);
  const auto again = declaration.find(text);
  return again ? text.replace(again->end - again->groups[1].size(), again->groups[1].size(), "utf-8") : text;
}

}  // namespace judge::intake
