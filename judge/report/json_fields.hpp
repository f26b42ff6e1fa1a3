#pragma once

#include <map>
#include <stdexcept>
#include <type_traits>

#include "report/json_document.hpp"

namespace judge::report {

/// Reads or writes a JSON object by one list of its fields, so that the two cannot disagree. A type gives its
/// list as a function `listFields(JsonFields&, Type&)` in this namespace or its own. Reading throws if the
/// JSON does not fit.
class JsonFields {
 public:
  template <class Value>
  static OrderedJson write(const Value& value) {
    if constexpr (requires(JsonFields fields, Value each) { listFields(fields, each); }) {
      JsonFields fields(nullptr);
      listFields(fields, const_cast<Value&>(value));  // Writing changes nothing.
      return std::move(fields.written_);
    } else {
      return value;
    }
  }
  static OrderedJson write(Result result) { return nameOf(result); }
  static OrderedJson write(std::optional<double> number) { return jsonNumber(number); }
  template <class Value>
  static OrderedJson write(const std::optional<Value>& value) {
    return value ? write(*value) : OrderedJson();
  }
  template <class Item>
  static OrderedJson write(const std::vector<Item>& items) {
    OrderedJson list = OrderedJson::array();
    for (const Item& item : items) list.push_back(write(item));
    return list;
  }
  template <class Item>
  static OrderedJson write(const std::map<std::string, Item>& items) {
    OrderedJson::object_t object;
    object.reserve(items.size());
    for (const auto& [name, item] : items) object.emplace_back(name, write(item));
    return object;
  }

  template <class Value>
  static void read(const OrderedJson& json, Value& value) {
    if constexpr (requires(JsonFields fields) { listFields(fields, value); }) {
      JsonFields fields(&json.get_ref<const OrderedJson::object_t&>());
      listFields(fields, value);
    } else {
      value = json.get<Value>();
    }
  }
  static void read(const OrderedJson& json, Result& result) { result = resultNamed(json); }
  template <class Value>
  static void read(const OrderedJson& json, std::optional<Value>& value) {
    if (!json.is_null()) read(json, value.emplace());
  }
  template <class Item>
  static void read(const OrderedJson& json, std::vector<Item>& items) {
    for (const OrderedJson& item : json.get_ref<const OrderedJson::array_t&>())
      read(item, items.emplace_back());
  }
  template <class Item>
  static void read(const OrderedJson& json, std::map<std::string, Item>& items) {
    for (const auto& [name, item] : json.get_ref<const OrderedJson::object_t&>()) read(item, items[name]);
  }

  bool isReading() const { return source_ != nullptr; }

  /// The first field of a document. readJsonDocument() checks it.
  JsonFields& schema() {
    int number = kResultsSchema;
    return usual("schema", number);
  }
  /// A field that is always written, and may be missing.
  template <class Value>
  JsonFields& usual(const char* name, Value& value) {
    if (!isReading()) {
      // An object that grows copies its fields. A class has many tests, and long lists of small objects.
      written_.reserve(written_.size() < 3 ? 3 : 24);
      written_.emplace_back(name, write(value));
    } else if (const auto found = source_->find(name); found != source_->end()) {
      read(found->second, value);
    }
    return *this;
  }
  template <class Value>
  JsonFields& required(const char* name, Value& value) {
    if (isReading() && source_->count(name) == 0)
      throw std::invalid_argument(std::string("it lacks ") + name);
    return usual(name, value);
  }
  /// A field that is left out if it has the value `unstated`.
  template <class Value>
  JsonFields& optional(const char* name, Value& value, const std::type_identity_t<Value>& unstated = {}) {
    return isReading() || value != unstated ? usual(name, value) : *this;
  }

 private:
  explicit JsonFields(const OrderedJson::object_t* source) : source_(source) {}

  const OrderedJson::object_t* source_;
  OrderedJson::object_t written_;
};

}  // namespace judge::report
