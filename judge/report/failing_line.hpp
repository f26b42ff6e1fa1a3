#pragma once

#include "model/verdict.hpp"

namespace judge::report {

struct FailingLine {
  std::string file;  ///< Empty if it is not known.
  int line = 0;
};

/// The line that the explanation names, or else that of the first compiler error.
FailingLine failingLineOf(const Verdict& verdict);

}  // namespace judge::report
