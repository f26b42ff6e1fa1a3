#include "report/json_document.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::report {
namespace {

constexpr double kLargestExactInteger = 0x1p53;

std::string compact(const OrderedJson& value) {
  return value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

/// Without the library's "[json.exception.parse_error.101] ".
std::string plainCause(std::string_view message) {
  if (message.starts_with("[json.")) message.remove_prefix(message.find("] ") + 2);
  return printableLine(shortened(message, 300));
}

}  // namespace

JsonDocument::JsonDocument(const OrderedJson& fields) {
  for (const auto& [name, value] : fields.get_ref<const OrderedJson::object_t&>()) field(name, value);
}

void JsonDocument::append(std::string_view name, std::string_view text) {
  text_ += fmt::format("{}\n  \"{}\": {}", text_.ends_with('{') ? "" : ",", name, text);
}

void JsonDocument::field(std::string_view name, const OrderedJson& value) {
  value.is_array() ? list(name, value, std::identity()) : append(name, compact(value));
}

void JsonDocument::item(const OrderedJson& value) {
  text_ += text_.ends_with('[') ? "\n    " : ",\n    ";
  text_ += compact(value);
}

OrderedJson jsonNumber(std::optional<double> value) {
  if (!value) return nullptr;
  const bool whole = *value == std::trunc(*value) && std::abs(*value) <= kLargestExactInteger;
  return whole ? OrderedJson(static_cast<std::int64_t>(*value)) : OrderedJson(*value);
}

std::optional<double> optionalNumber(const OrderedJson& value) {
  if (value.is_null()) return std::nullopt;
  return value.get<double>();
}

std::string withoutLogCommands(const std::string& json) {
  std::string safe;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const auto next = static_cast<unsigned char>(json[i + 1]);
    if (json[i] == '#' && (next == '[' || next == 'v' || next > '~')) {
      safe += "\\u0023";
    } else {
      safe += json[i];
    }
  }
  return safe;
}

Result resultNamed(const std::string& name) {
  const auto* found = std::find(kResultNames.begin(), kResultNames.end(), name);
  if (found == kResultNames.end()) throw std::invalid_argument(fmt::format("unknown verdict '{}'", name));
  return static_cast<Result>(found - kResultNames.begin());
}

/// A parsed value takes up to 100 bytes. Our files spend over 8 bytes of text on each, and are shallow.
static void requireCheapToParse(std::string_view text) {
  std::size_t values = 0;
  int depth = 0;
  bool inString = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\') ++at;
    if (c == '"') inString = !inString;
    if (inString) continue;
    depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
    values += static_cast<int>(c == '[' || c == '{' || c == ',');
    if (depth > 16) throw std::invalid_argument("nested more than 16 levels deep");
  }
  if (values > 50'000 + text.size() / 8) throw std::invalid_argument("it holds too many values for its size");
}

void readJsonDocument(std::string_view text, const std::string& file, std::string_view what,
                      const std::function<void(const OrderedJson&)>& read,
                      const OrderedJson::parser_callback_t& filter) {
  try {
    requireCheapToParse(text);
    const OrderedJson document = OrderedJson::parse(text, filter);
    if (const OrderedJson& schema = document.at("schema"); schema != kResultsSchema) {
      throw std::invalid_argument(
          fmt::format("its schema is {}, and this judge reads {}", compact(schema), kResultsSchema));
    }
    read(document);
  } catch (const std::exception& error) {
    throw OperatorError("{}: not {}: {}", file, what, plainCause(error.what()));
  }
}

}  // namespace judge::report
