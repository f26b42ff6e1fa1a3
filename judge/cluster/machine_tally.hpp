#pragma once

#include <map>
#include <mutex>

#include "model/verdict.hpp"

namespace judge::cluster {

/// Notices when the verdicts of a class come from unlike machines.
class MachineTally {
 public:
  /// From any thread.
  void add(const Verdict& verdict);

  std::vector<std::string> warnings() const;

 private:
  std::map<std::string, std::size_t> processors_;
  std::map<std::string, std::size_t> isolations_;
  std::mutex mutex_;
};

}  // namespace judge::cluster
