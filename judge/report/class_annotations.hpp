#pragma once

#include <mutex>

#include "report/checks.hpp"
#include "report/github.hpp"

namespace judge::report {

/// The few annotations of a class that GitHub will show: failed checks, judge errors, then other failures.
class ClassAnnotations {
 public:
  /// Thread-safe.
  void add(std::size_t cell, const Verdict& verdict, const fs::path& source);

  std::string commands(const ClassResults& results, const std::vector<CheckOutcome>& checks) const;

 private:
  std::mutex mutex_;
  std::map<std::pair<bool, std::size_t>, Annotation> first_;
};

}  // namespace judge::report
