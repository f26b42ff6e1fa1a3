#pragma once

#include <chrono>
#include <limits>

#include "build/program.hpp"

namespace judge::explain {

/// How long a search may go on: by the clock, and by the work that it has done. A quick run counts as a fixed
/// amount of work, so that a search ends at the same input on a busy machine, an idle one and from the cache.
class Budget {
 public:
  explicit Budget(double clockSeconds, double workSeconds = std::numeric_limits<double>::infinity())
      : clockSeconds_(clockSeconds), workMs_(workSeconds * 1000) {}

  bool isSpent() const { return workMs_ <= 0 || elapsedSeconds() >= clockSeconds_; }
  double elapsedSeconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  /// Counts one run of `program` that read or wrote `bytes`.
  void charge(const build::Program& program, std::int64_t bytes, const sandbox::Usage& usage = {}) {
    constexpr double kBytesPerMs = 20000;
    const double quickMs = program.family().startMs + static_cast<double>(bytes) / kBytesPerMs;
    const double measuredMs = usage.ending == sandbox::Ending::WallLimit ? usage.wallMs : usage.cpuMs;
    workMs_ -= measuredMs > 50 + 10 * quickMs ? measuredMs : quickMs;
  }
  void chargeSeconds(double seconds) { workMs_ -= seconds * 1000; }
  /// Starts the count of work again, for the next stage. The clock runs on.
  void renew(double workSeconds) { workMs_ = workSeconds * 1000; }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double clockSeconds_;
  double workMs_;
};

}  // namespace judge::explain
