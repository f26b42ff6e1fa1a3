#pragma once

#include "base/words.hpp"
#include "model/verdict.hpp"

namespace judge::grading {

/// Tells a student what keeps a program from fitting the unit tests, and quotes nothing of the tests but
/// names that the reference solution has too.
class UnitMessages {
 public:
  /// The files must outlive it.
  UnitMessages(const SourceFiles& tests, const SourceFiles& reference);

  /// What is safe of a compiler's messages about the tests and `program` together.
  std::string ofCompiler(const std::string& said, const SourceFiles& program) const;
  /// The names that Python's exceptions in `tests` show to be missing or to take other arguments.
  std::string ofExceptions(const std::vector<TestResult>& tests) const;

 private:
  const SourceFiles& tests_;
  WordSet shared_;
};

/// Names each function that a linker misses or finds twice. Other messages stay as they are.
std::string linkerMessage(const std::string& said);

}  // namespace judge::grading
