#include "base/yaml.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace judge::inline base {
namespace {

/// YAML::Dump would turn the text "100" into a number.
void emitKeepingQuotes(YAML::Emitter& out, const YAML::Node& node) {
  if (!node.IsMap() && !node.IsSequence()) {
    if (node.IsScalar() && node.Tag() == "!") {
      out << YAML::DoubleQuoted << node.Scalar();
    } else {
      out << node;
    }
    return;
  }
  if (node.Style() == YAML::EmitterStyle::Flow) out << YAML::Flow;
  out << (node.IsMap() ? YAML::BeginMap : YAML::BeginSeq);
  for (const auto& member : node) {
    if (node.IsMap()) emitKeepingQuotes(out, member.first);
    emitKeepingQuotes(out, node.IsMap() ? member.second : static_cast<const YAML::Node&>(member));
  }
  out << (node.IsMap() ? YAML::EndMap : YAML::EndSeq);
}

/// The parser's own words do not help with what an editor does not show.
std::string invisibleCause(const std::string& text) {
  int number = 0;
  for (const std::string& line : splitLines(text)) {
    ++number;
    if (line.starts_with('\t')) return fmt::format("; line {} starts with a tab: indent with spaces", number);
    if (contains(line, "\xC2\xA0")) return fmt::format("; line {} has a no-break space", number);
  }
  return "";
}

/// The parser takes hundreds of bytes for each mark, before we can count values. A %TAG is copied into each.
void requireCheapToParse(const std::string& text, const std::string& fileName) {
  const auto isMark = [](char c) { return contains(",[]{}:?!&*-'\"\n", {&c, 1}); };
  if (std::ranges::count_if(text, isMark) > 400'000)
    throw OperatorError("{}: more than 400,000 line ends and punctuation marks", fileName);
  if (contains("\n" + text, "\n%TAG")) throw OperatorError("{}: %TAG is not supported", fileName);
}

}  // namespace

struct Yaml::Budget {
  bool isOnlyAscii = false;  ///< Where the encoding is not sure.
  int values = 200'000;
  std::int64_t textBytes = 8 * kMiB;
};

Yaml::Yaml(const YAML::Node& node, std::string file, std::string_view key, int line)
    : node_(std::make_shared<YAML::Node>(node)),
      file_(std::move(file)),
      key_(shortened(key, 200)),
      line_(line) {}

Yaml Yaml::load(const fs::path& file, const std::string& encoding) {
  static const Pattern key(R"(^encoding:\h*["']?([-\w]+))");
  const std::string bytes = readFile(file, 4 * kMiB);
  const auto own = key.find(bytes);
  return parse(bytes, file.string(), own && isKnownEncoding(own->groups[1]) ? own->groups[1] : encoding);
}

Yaml Yaml::parse(std::string_view bytes, const std::string& fileName, const std::string& encoding) {
  const std::string decoded = lossyText(bytes, encoding);
  if (decoded.find('\0') != std::string::npos)
    throw OperatorError("{}: holds zero bytes, as a full disk or a crash leaves; restore it", fileName);
  requireCheapToParse(decoded, fileName);
  try {
    Yaml root(YAML::Load(decoded), fileName, "", 1);
    Budget budget{.isOnlyAscii = !encodingOf(bytes, encoding).isSure};
    root.checkShape(0, budget);
    return root;
  } catch (const YAML::Exception& error) {
    throw OperatorError("{}:{}: not valid YAML: {}{}", fileName, error.mark.line + 1, error.msg,
                        invisibleCause(decoded));
  }
}

void Yaml::checkShape(int depth, Budget& budget) const {
  if (depth > 64) fail("nested more than 64 levels deep");
  if (budget.isOnlyAscii && contains(node_->Scalar(), "\uFFFD")) fail(kUnknownEncoding);
  if (--budget.values < 0) fail("more than 200,000 values");
  budget.textBytes -= std::ssize(node_->Scalar()) + std::ssize(node_->Tag());
  if (budget.textBytes < 0) fail("more than 8 MiB of text once aliases are expanded");
  if (isList()) {
    for (const Yaml& item : items()) item.checkShape(depth + 1, budget);
  } else if (isMap()) {
    // Before entries() copies them: a key can be an alias too.
    for (const auto& entry : *node_) Yaml(entry.first, file_, key_, line_).checkShape(depth + 1, budget);
    std::set<std::string> seen;
    for (const auto& [key, value] : entries()) {
      if (!seen.insert(key).second) value.fail("this key appears twice");
      value.checkShape(depth + 1, budget);
    }
  }
}

Yaml::operator bool() const {
  return !node_->IsNull();
}

bool Yaml::isMap() const {
  return node_->IsMap();
}

bool Yaml::isList() const {
  return node_->IsSequence();
}

bool Yaml::isScalar() const {
  return node_->IsScalar();
}

Yaml Yaml::operator[](const std::string& key) const {
  if (*this && !isMap()) fail("expected 'key: value' lines");
  for (const auto& entry : *node_) {
    if (entry.first.Scalar() == key) return {entry.second, file_, key, entry.first.Mark().line + 1};
  }
  return {YAML::Node(), file_, key, line_};
}

std::vector<std::pair<std::string, Yaml>> Yaml::entries() const {
  if (*this && !isMap()) fail("expected 'key: value' lines");
  std::vector<std::pair<std::string, Yaml>> all;
  for (const auto& entry : *node_) {
    const std::string& key = entry.first.Scalar();
    all.emplace_back(key, Yaml(entry.second, file_, key, entry.first.Mark().line + 1));
  }
  return all;
}

std::vector<Yaml> Yaml::items() const {
  if (*this && !isList()) fail("expected a list");
  std::vector<Yaml> all;
  for (const auto& item : *node_) all.push_back({item, file_, key_, item.Mark().line + 1});
  return all;
}

std::string Yaml::text() const {
  if (!isScalar()) fail(*this ? "expected a single value" : "a value is missing");
  return node_->Scalar();
}

double Yaml::number() const {
  const auto value = parseNumber(text());
  if (!value) fail("expected a number such as 2 or 1.5, got '{}'", text());
  return *value;
}

double Yaml::positiveNumber() const {
  if (number() <= 0) fail("expected a number above 0, got '{}'", text());
  return number();
}

bool Yaml::flag() const {
  bool value = false;
  if (!YAML::convert<bool>::decode(*node_, value)) fail("expected true or false, got '{}'", text());
  return value;
}

std::vector<std::string> Yaml::texts() const {
  if (isScalar()) return {text()};
  std::vector<std::string> all;
  for (const Yaml& item : items()) all.push_back(item.text());
  return all;
}

std::vector<std::string> Yaml::words() const {
  return splitWords(joined(texts(), " "));
}

std::string Yaml::choice(const std::vector<std::string>& choices) const {
  std::string word = lowerAscii(text());
  if (!isOneOf(word, choices)) fail("expected one of {}, got '{}'", joined(choices, ", "), text());
  return word;
}

std::vector<std::string> Yaml::unknownKeys(const std::vector<std::string>& known) const {
  std::vector<std::string> messages;
  for (const auto& [key, value] : entries()) {
    if (isOneOf(key, known)) continue;
    messages.push_back(fmt::format("{}: unknown key '{}'{}", value.where(), key, didYouMean(key, known)));
  }
  return messages;
}

void Yaml::requireKnownKeys(const std::vector<std::string>& known) const {
  throwIfAny(unknownKeys(known));
}

std::string Yaml::dump() const {
  YAML::Emitter out;
  emitKeepingQuotes(out, *node_);
  return std::string(out.c_str()) + "\n";
}

std::string Yaml::where() const {
  return fmt::format("{}:{}", file_, line_);
}

void Yaml::fail(std::string_view cause) const {
  throw OperatorError("{}: {}{}{}", where(), key_, key_.empty() ? "" : ": ", cause);
}

}  // namespace judge::inline base
