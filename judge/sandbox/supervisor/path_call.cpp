#include "sandbox/supervisor/path_call.hpp"

#include <fcntl.h>
#include <sys/syscall.h>

namespace judge::sandbox {

std::optional<PathCall> PathCall::of(const Call& call) {
  constexpr auto kHere = static_cast<__u64>(AT_FDCWD);
  const __u64 pathIfAny = call[1] == 0 ? kNoPath : call[1];
  const std::initializer_list<std::pair<int, PathCall>> forms{
      {SYS_openat, {Open, call[0], call[1], call[2], call[3]}},
      {SYS_mkdirat, {MakeFolder, call[0], call[1], 0, call[2]}},
      {SYS_mknodat, {MakeNode, call[0], call[1], 0, call[2]}},
      {SYS_symlinkat, {Symlink, call[1], call[2], 0, call[0]}},
      {SYS_unlinkat, {Remove, call[0], call[1], call[2]}},
      {SYS_renameat2, {Rename, call[0], call[1], call[4], call[3], call[2]}},
      {SYS_linkat, {Link, call[0], call[1], call[4], call[3], call[2]}},
      {SYS_readlinkat, {ReadLink, call[0], call[1], 0, call[2], call[3]}},
      {SYS_newfstatat, {Stat, call[0], call[1], call[3], call[2]}},
      {SYS_statx, {Statx, call[0], call[1], call[2], call[4]}},
      {SYS_faccessat, {Access, call[0], call[1], 0, call[2]}},
      {SYS_faccessat2, {Access, call[0], call[1], call[3], call[2]}},
      {SYS_fchmodat, {Chmod, call[0], call[1], 0, call[2]}},
      {SYS_fchmod, {Chmod, call[0], kNoPath, 0, call[1]}},
      {SYS_fchownat, {Chown, call[0], call[1], call[4], call[2], call[3]}},
      {SYS_fchown, {Chown, call[0], kNoPath, 0, call[1], call[2]}},
      {SYS_truncate, {Truncate, kHere, call[0], 0, call[1]}},
      {SYS_utimensat, {SetNanoseconds, call[0], pathIfAny, call[3], call[2]}},
#ifdef SYS_renameat
      {SYS_renameat, {Rename, call[0], call[1], 0, call[3], call[2]}},
#endif
#ifdef SYS_open
      {SYS_open, {Open, kHere, call[0], call[1], call[2]}},
      {SYS_creat, {Open, kHere, call[0], O_CREAT | O_WRONLY | O_TRUNC, call[1]}},
      {SYS_mkdir, {MakeFolder, kHere, call[0], 0, call[1]}},
      {SYS_mknod, {MakeNode, kHere, call[0], 0, call[1]}},
      {SYS_symlink, {Symlink, kHere, call[1], 0, call[0]}},
      {SYS_unlink, {Remove, kHere, call[0]}},
      {SYS_rmdir, {Remove, kHere, call[0], AT_REMOVEDIR}},
      {SYS_rename, {Rename, kHere, call[0], 0, call[1], kHere}},
      {SYS_link, {Link, kHere, call[0], 0, call[1], kHere}},
      {SYS_readlink, {ReadLink, kHere, call[0], 0, call[1], call[2]}},
      {SYS_stat, {Stat, kHere, call[0], 0, call[1]}},
      {SYS_lstat, {Stat, kHere, call[0], AT_SYMLINK_NOFOLLOW, call[1]}},
      {SYS_access, {Access, kHere, call[0], 0, call[1]}},
      {SYS_chmod, {Chmod, kHere, call[0], 0, call[1]}},
      {SYS_chown, {Chown, kHere, call[0], 0, call[1], call[2]}},
      {SYS_lchown, {Chown, kHere, call[0], AT_SYMLINK_NOFOLLOW, call[1], call[2]}},
      {SYS_utime, {SetSeconds, kHere, call[0], 0, call[1]}},
      {SYS_utimes, {SetMicroseconds, kHere, call[0], 0, call[1]}},
      {SYS_futimesat, {SetMicroseconds, call[0], pathIfAny, 0, call[2]}},
#endif
  };
  for (const auto& [number, form] : forms) {
    if (number == call.number()) return form;
  }
  return std::nullopt;
}

}  // namespace judge::sandbox
