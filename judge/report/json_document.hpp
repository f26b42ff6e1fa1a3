#pragma once

#include <nlohmann/json.hpp>

#include "model/verdict.hpp"

// For the files of this folder that write or read JSON.

namespace judge::report {

using OrderedJson = nlohmann::ordered_json;

constexpr int kResultsSchema = 1;

/// Writes a JSON object with one field, or one item of a list, on each line: results diff well, and a long
/// list is never held as a tree.
class JsonDocument {
 public:
  /// Starts with the fields of an object.
  explicit JsonDocument(const OrderedJson& fields = OrderedJson::object());

  void field(std::string_view name, const OrderedJson& value);

  template <class Items, class ToJson>
  void list(std::string_view name, const Items& items, const ToJson& toJson) {
    append(name, "[");
    for (const auto& each : items) item(toJson(each));
    text_ += text_.ends_with('[') ? "]" : "\n  ]";
  }

  /// What has been written so far.
  const std::string& start() const { return text_; }
  std::string finish() { return std::move(text_ += "\n}\n"); }

 private:
  void append(std::string_view name, std::string_view text);
  void item(const OrderedJson& value);

  std::string text_ = "{";
};

/// An integer if the value is whole, and null if there is none.
OrderedJson jsonNumber(std::optional<double> value);

std::optional<double> optionalNumber(const OrderedJson& value);

OrderedJson counterexampleJson(const Counterexample& example);

/// The same JSON with no "##[" or "##vso[" for a CI runner to obey, even if it skips invisible characters.
/// No line of it can start with "::".
std::string withoutLogCommands(const std::string& json);

/// Throws std::invalid_argument for an unknown name.
Result resultNamed(const std::string& name);

/// Parses a document of our schema and gives it to `read`. Whatever goes wrong is an OperatorError that says
/// that `file` is not `what`.
void readJsonDocument(std::string_view text, const std::string& file, std::string_view what,
                      const std::function<void(const OrderedJson&)>& read,
                      const OrderedJson::parser_callback_t& filter = nullptr);

}  // namespace judge::report
