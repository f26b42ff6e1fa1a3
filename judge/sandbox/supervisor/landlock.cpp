#include "sandbox/supervisor/landlock.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "sandbox/supervisor/check.hpp"

namespace judge::sandbox {
namespace {

// Debian 12's header stops at ABI 2, so what came later is spelled out here.
constexpr std::uint64_t kRightsOfAbi1 = (1 << 13) - 1;
constexpr std::uint64_t kRefer = 1 << 13;
constexpr std::uint64_t kTruncate = 1 << 14;
constexpr std::uint64_t kBindAndConnect = 3;
constexpr std::uint64_t kAbstractSocketsAndSignals = 3;
constexpr std::uint64_t kReadFile = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE;
constexpr std::uint64_t kRead = kReadFile | LANDLOCK_ACCESS_FS_READ_DIR;

struct HandledRights {
  std::uint64_t files;
  std::uint64_t network;
  std::uint64_t scopes;
};

bool allow(int rules, const char* path, std::uint64_t rights) {
  const UniqueFd fd(open(path, O_PATH | O_CLOEXEC));
  struct stat status {};
  if (!fd || fstat(fd.get(), &status) != 0) return false;
  if (!S_ISDIR(status.st_mode)) rights &= kReadFile | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate;
  const landlock_path_beneath_attr rule{rights, fd.get()};
  return syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

}  // namespace

UniqueFd makeLandlockRules(const Setup& setup) {
  const int abi = setup.landlockAbi;
  const HandledRights handled{kRightsOfAbi1 | (abi >= 2 ? kRefer : 0) | (abi >= 3 ? kTruncate : 0),
                              abi >= 4 ? kBindAndConnect : 0, abi >= 6 ? kAbstractSocketsAndSignals : 0};
  UniqueFd rules(check(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0), "use Landlock"));
  const auto grant = [&](const std::string& path, std::uint64_t rights) {
    if (!allow(rules.get(), path.c_str(), rights) && errno != ENOENT) check(-1, "grant access to " + path);
  };
  for (const std::string& path : setup.readable) grant(path, kRead);
  grant("/dev/null", handled.files);
  grant(setup.box + "/in", kRead);
  grant(setup.box + "/work", handled.files);
  return rules;
}

bool applyLandlockRules(int rules) {
  return allow(rules, "/proc/self", kRead) && syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}

}  // namespace judge::sandbox
