#pragma once

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace judge::inline base {

// Binary records for a reader from the same build. A struct that holds more than numbers lists its members
// in `template <class Self, class Io> static void members(Self& self, Io& io)`.

class RecordWriter {
 public:
  template <class... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }
  std::string bytes;

 private:
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  template <class Item>
  void put(const std::vector<Item>& items) {
    put(items.size());
    for (const Item& item : items) put(item);
  }
  template <class Value>
  void put(const Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else {
      Value::members(value, *this);
    }
  }
};

class RecordReader {
 public:
  explicit RecordReader(std::string_view bytes) : rest_(bytes) {}
  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw std::runtime_error("a record ends too early");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }
  std::size_t count() {
    std::size_t size = 0;
    get(size);
    return size;
  }
  void get(std::string& text) { text = take(count()); }
  template <class Item>
  void get(std::vector<Item>& items) {
    for (std::size_t left = count(); left > 0; --left) get(items.emplace_back());
  }
  template <class Value>
  void get(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      std::memcpy(&value, take(sizeof value).data(), sizeof value);
    } else {
      Value::members(value, *this);
    }
  }

  std::string_view rest_;
};

template <class Value>
std::string toRecord(const Value& value) {
  RecordWriter writer;
  writer(value);
  return std::move(writer.bytes);
}

template <class Value>
Value fromRecord(std::string_view bytes) {
  Value value{};
  RecordReader reader(bytes);
  reader(value);
  return value;
}

}  // namespace judge::inline base
