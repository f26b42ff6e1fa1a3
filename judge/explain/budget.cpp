#include "explain/budget.hpp"

namespace judge::explain {

constexpr double kBytesPerMs = 20000;

double Budget::elapsedSeconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Budget::charge(const build::Program& program, std::int64_t bytes, const sandbox::Usage& usage) {
  const double quickMs = program.family().startMs + static_cast<double>(bytes) / kBytesPerMs;
  const double measuredMs = usage.ending == sandbox::Ending::WallLimit ? usage.wallMs : usage.cpuMs;
  workMs_ -= measuredMs > 50 + 10 * quickMs ? measuredMs : quickMs;
}

}  // namespace judge::explain
