#pragma once

#include <map>
#include <vector>

#include "base/files.hpp"

namespace judge::job {

/// What some folders hold at one moment. No program may run in them while it is taken or restored.
class ScratchSnapshot {
 public:
  ScratchSnapshot() = default;
  explicit ScratchSnapshot(std::vector<fs::path> folders);

  /// Removes what has been added since. False if anything else has changed.
  bool restore() const;

 private:
  std::vector<fs::path> folders_;
  std::map<std::string, std::string> entries_;
  bool isWhole_ = false;
};

}  // namespace judge::job
