#include "explain/budget.hpp"

namespace judge::explain {
namespace {

constexpr double kBytesPerMs = 20000;

double startMsOf(const build::Program& program) {
  const build::Family family = program.language != nullptr ? program.language->family : build::Family::Other;
  if (family == build::Family::Gnu) return 2;
  return family == build::Family::Java ? 100 : 20;
}

}  // namespace

double Budget::elapsedSeconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Budget::charge(const build::Program& program, std::int64_t bytes, const sandbox::Usage& usage) {
  const double quickMs = startMsOf(program) + static_cast<double>(bytes) / kBytesPerMs;
  const double measuredMs = usage.ending == sandbox::Ending::WallLimit ? usage.wallMs : usage.cpuMs;
  workMs_ -= measuredMs > 50 + 10 * quickMs ? measuredMs : quickMs;
}

}  // namespace judge::explain
