#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace judge::grading {

/// A class file as javac wrote it. Chapter 4 of the Java Virtual Machine Specification gives the format.
class JavaClass {
 public:
  struct Method {
    std::string signature;  ///< Its name and descriptor, such as "add(II)I".
    int firstLine = 0;      ///< Of its code; 0 if unknown.
    bool isStatic = false;
    std::size_t codeAt = 0;  ///< Where the length of its Code attribute stands; 0 if it has none.
  };

  explicit JavaClass(std::string bytes);

  /// The name of its source file, without folders.
  const std::string& sourceName() const { return sourceName_; }
  const std::vector<Method>& methods() const { return methods_; }

  /// The file with a call of JudgeEquality.enter(this) at the start of its `equals`, if it has one. No member
  /// is added, so tests that look at the class by reflection see what the student wrote.
  std::string withWatchedEquals() const;

 private:
  std::string shiftedCode(std::string_view code, std::size_t callee) const;

  std::string bytes_;
  std::vector<std::string> texts_;  ///< One for each constant; empty if it is no text.
  std::size_t poolEnd_ = 0;
  std::string sourceName_;
  std::vector<Method> methods_;
};

}  // namespace judge::grading
