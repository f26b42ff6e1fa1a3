#pragma once

#include <nlohmann/json.hpp>
#include <optional>

// A site leaves out, or sets to null, what is empty or does not apply.

namespace judge::lms {

template <class Value>
std::optional<Value> fieldIn(const nlohmann::json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? std::nullopt : std::optional(found->get<Value>());
}

template <class Value>
Value fieldOr(const nlohmann::json& object, const char* key, Value fallback) {
  return fieldIn<Value>(object, key).value_or(std::move(fallback));
}

}  // namespace judge::lms
