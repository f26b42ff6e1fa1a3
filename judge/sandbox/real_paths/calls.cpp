// Under Landlock there are no mounts for /autograder and for a run's own /tmp. The supervisor answers the
// calls on such paths, but cannot change a process's folder or program. So this library is loaded into the
// processes of a teacher's script, and gives those calls the real path.

#include <dlfcn.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "sandbox/real_paths.hpp"

namespace {

/// It lives on the stack, since the caller may be a child that must not allocate.
class RealPath {
 public:
  explicit RealPath(const char* path) : path_(path) {
    if (!mapFrom(judge::sandbox::kGraderFolder, judge::sandbox::kGraderFolderVariable))
      mapFrom("/tmp", judge::sandbox::kOwnTmpVariable);
  }
  const char* get() const { return path_; }

 private:
  /// What is not in the run's own /tmp may be in the machine's, as the scratch folder is.
  bool mapFrom(const char* alias, const char* variable) {
    const std::size_t size = std::strlen(alias);
    const char* folder = std::getenv(variable);
    if (folder == nullptr || std::strncmp(path_, alias, size) != 0) return false;
    if (path_[size] != '/' && path_[size] != '\0') return false;
    std::snprintf(buffer_.data(), buffer_.size(), "%s%s", folder, path_ + size);
    if (access(buffer_.data(), F_OK) != 0) return false;
    path_ = buffer_.data();
    return true;
  }

  std::array<char, PATH_MAX> buffer_;
  const char* path_;
};

template <class Function>
Function* next(Function& /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the C library's names.
extern "C" {

int chdir(const char* path) noexcept {
  return next(chdir, "chdir")(RealPath(path).get());
}

int execve(const char* path, char* const* argv, char* const* envp) noexcept {
  return next(execve, "execve")(RealPath(path).get(), argv, envp);
}

int execv(const char* path, char* const* argv) noexcept {
  return next(execv, "execv")(RealPath(path).get(), argv);
}

int execvp(const char* file, char* const* argv) noexcept {
  return next(execvp, "execvp")(RealPath(file).get(), argv);
}

int posix_spawn(pid_t* pid, const char* path, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, char* const* argv, char* const* envp) {
  return next(posix_spawn, "posix_spawn")(pid, RealPath(path).get(), actions, attributes, argv, envp);
}

int posix_spawnp(pid_t* pid, const char* file, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const* argv, char* const* envp) {
  return next(posix_spawnp, "posix_spawnp")(pid, RealPath(file).get(), actions, attributes, argv, envp);
}
}
// NOLINTEND(readability-identifier-naming)
