#include "grading/unit_java_class.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace judge::grading {
namespace {

constexpr std::size_t kPoolCountAt = 8;
/// A multiple of 4, so that the padding of a switch stays right.
constexpr std::size_t kCallBytes = 4;
constexpr std::size_t kLargestU2 = 0xFFFF;

struct ClassReader {
  std::string_view rest;

  std::string_view take(std::size_t count) {
    if (count > rest.size()) throw JudgeError("the Java compiler wrote a class file that is cut short");
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  }
  std::size_t number(std::size_t width) {
    std::size_t value = 0;
    for (const char byte : take(width)) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
  }
};

std::string bigEndian(std::size_t value, std::size_t width) {
  std::string bytes;
  while (width-- > 0) bytes.push_back(static_cast<char>(value >> (8 * width)));
  return bytes;
}

std::string withLength(std::string_view bytes, std::size_t width) {
  return bigEndian(bytes.size(), width).append(bytes);
}

/// Calls `visit` with the index of each attribute's name, and its bytes.
template <class Visit>
void forEachAttribute(ClassReader& reader, const Visit& visit) {
  for (std::size_t count = reader.number(2); count > 0; --count) {
    const std::size_t name = reader.number(2);
    visit(name, reader.take(reader.number(4)));
  }
}

/// A table whose rows are numbers of two bytes, of which the first `offsets` point into the code.
std::string shiftedTable(ClassReader& reader, std::size_t offsets, std::size_t others) {
  const std::size_t rows = reader.number(2);
  std::string table = bigEndian(rows, 2);
  for (std::size_t at = 0; at < rows * (offsets + others); ++at)
    table += bigEndian(reader.number(2) + (at % (offsets + others) < offsets ? kCallBytes : 0), 2);
  return table;
}

/// A StackMapTable. Each frame's offset counts from the one before, and the short forms hold it in their tag.
std::string shiftedFrames(ClassReader& reader) {
  enum : std::size_t { kObject = 7, kUninitialized = 8, kOneItem = 247, kSame = 251, kFull = 255 };
  const std::size_t count = reader.number(2);
  std::string frames = bigEndian(count, 2);
  const auto copy = [&](std::size_t width, std::size_t shift = 0) {
    const std::size_t value = reader.number(width);
    frames += bigEndian(value + shift, width);
    return value;
  };
  const auto copyTypes = [&](std::size_t types) {
    for (; types > 0; --types) {
      const std::size_t type = copy(1);
      if (type == kObject || type == kUninitialized) copy(2, type == kObject ? 0 : kCallBytes);
    }
  };
  for (std::size_t index = 0; index < count; ++index) {
    std::size_t tag = reader.number(1);
    const std::size_t offset = tag < 128 ? tag % 64 : reader.number(2);
    if (tag < 128) tag = tag < 64 ? kSame : kOneItem;
    frames += bigEndian(tag, 1);
    frames += bigEndian(offset + (index == 0 ? kCallBytes : 0), 2);
    if (tag == kFull) {
      copyTypes(copy(2));
      copyTypes(copy(2));
    } else {
      copyTypes(tag == kOneItem ? 1 : std::max<std::size_t>(tag, kSame) - kSame);
    }
  }
  return frames;
}

}  // namespace

JavaClass::JavaClass(std::string bytes) : bytes_(std::move(bytes)) {
  // By a constant's tag. A text has a length of its own, and 8 bytes count as two constants.
  static const std::vector<std::size_t> kSizes{0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
  constexpr std::size_t kStatic = 8;
  ClassReader reader{bytes_};
  reader.take(kPoolCountAt);
  texts_.resize(reader.number(2));
  for (std::size_t index = 1; index < texts_.size(); ++index) {
    const std::size_t tag = reader.number(1);
    if (tag == 1) texts_[index] = reader.take(reader.number(2));
    if (reader.take(kSizes.at(tag)).size() == 8) ++index;
  }
  poolEnd_ = bytes_.size() - reader.rest.size();
  reader.take(6);
  reader.take(2 * reader.number(2));
  for (const bool areMethods : {false, true}) {
    for (std::size_t count = reader.number(2); count > 0; --count) {
      Method method{.isStatic = (reader.number(2) & kStatic) != 0};
      method.signature = texts_.at(reader.number(2));
      method.signature += texts_.at(reader.number(2));
      forEachAttribute(reader, [&](std::size_t name, std::string_view attribute) {
        if (texts_.at(name) != "Code") return;
        method.codeAt = attribute.data() - bytes_.data() - 4;
        ClassReader code{attribute.substr(4)};
        code.take(code.number(4));
        code.take(8 * code.number(2));
        forEachAttribute(code, [&](std::size_t innerName, std::string_view table) {
          if (texts_.at(innerName) == "LineNumberTable" && table.size() > 4)
            method.firstLine = static_cast<int>(ClassReader{table.substr(4)}.number(2));
        });
      });
      if (areMethods) methods_.push_back(std::move(method));
    }
  }
  forEachAttribute(reader, [&](std::size_t name, std::string_view attribute) {
    if (texts_.at(name) == "SourceFile") sourceName_ = texts_.at(ClassReader{attribute}.number(2));
  });
}

std::string JavaClass::withWatchedEquals() const {
  enum : std::size_t { kText = 1, kClass = 7, kMethod = 10, kNameAndType = 12, kAdded = 6 };
  const auto equals = std::ranges::find(methods_, "equals(Ljava/lang/Object;)Z", &Method::signature);
  const std::size_t first = texts_.size();
  if (equals == methods_.end() || equals->isStatic || equals->codeAt == 0 || first + kAdded > kLargestU2)
    return bytes_;
  ClassReader reader{std::string_view(bytes_).substr(equals->codeAt)};
  const std::string_view code = reader.take(reader.number(4));
  if (code.size() > kLargestU2) return bytes_;

  std::string pool = bytes_.substr(kPoolCountAt + 2, poolEnd_ - kPoolCountAt - 2);
  for (const char* text : {"judgedriver/JudgeEquality", "enter", "(Ljava/lang/Object;)V"})
    pool.append(bigEndian(kText, 1)).append(withLength(text, 2));
  pool += bigEndian(kClass, 1) + bigEndian(first, 2);
  pool += bigEndian(kNameAndType, 1) + bigEndian(first + 1, 2) + bigEndian(first + 2, 2);
  pool += bigEndian(kMethod, 1) + bigEndian(first + 3, 2) + bigEndian(first + 4, 2);
  return bytes_.substr(0, kPoolCountAt) + bigEndian(first + kAdded, 2) + pool +
         bytes_.substr(poolEnd_, equals->codeAt - poolEnd_) + withLength(shiftedCode(code, first + 5), 4) +
         std::string(reader.rest);
}

std::string JavaClass::shiftedCode(std::string_view code, std::size_t callee) const {
  constexpr std::size_t kLoadThisAndInvokeStatic = 0x2AB8;
  ClassReader reader{code};
  std::string shifted = bigEndian(std::max<std::size_t>(reader.number(2), 1), 2);
  shifted += reader.take(2);
  const std::string call = bigEndian(kLoadThisAndInvokeStatic, 2) + bigEndian(callee, 2);
  shifted += withLength(call + std::string(reader.take(reader.number(4))), 4);
  shifted += shiftedTable(reader, 3, 1);
  // The other attributes serve only debuggers.
  std::string attributes;
  std::size_t count = 0;
  forEachAttribute(reader, [&](std::size_t name, std::string_view attribute) {
    const bool isLines = texts_.at(name) == "LineNumberTable";
    if (!isLines && texts_.at(name) != "StackMapTable") return;
    ClassReader table{attribute};
    attributes +=
        bigEndian(name, 2) + withLength(isLines ? shiftedTable(table, 1, 1) : shiftedFrames(table), 4);
    ++count;
  });
  return shifted + bigEndian(count, 2) + attributes;
}

}  // namespace judge::grading
