#pragma once

#include <map>

#include "sandbox/supervisor/call.hpp"
#include "sandbox/supervisor/own_folders.hpp"

namespace judge::sandbox {

/// A path as a program gave it.
struct GivenPath {
  const Call& call;
  int folder;
  std::string text;  ///< Empty for `folder` itself.
};

/// What a program's paths lead to under Landlock, which gives it no file system of its own. Names under /tmp
/// and /dev/shm lead to a folder of the run's, /dev/pts holds only the run's terminals, the scratch folder
/// may have an alias, and what the program may not read is not found. Whatever fails sets `errno`.
class FileView {
 public:
  struct Entry {
    UniqueFd parent;
    std::string name;
  };

  explicit FileView(const Setup& setup);

  /// Whether the kernel would look for it in another place than we do.
  bool isRedirected(const std::string& path) const;

  /// A handle on the file, as from O_PATH.
  UniqueFd find(const GivenPath& path, bool followsLink) const;
  /// For a name that is to be made, moved or removed.
  Entry entryOf(const GivenPath& path) const;
  /// Opens a path that is redirected.
  UniqueFd open(const std::string& path, int flags, mode_t mode) const;

  /// The target for a new link in `folder`. The kernel follows links, and does not know the alias.
  std::string linkTargetFrom(int folder, const std::string& target) const;
  /// The path's name in the scratch folder, if it starts with the alias.
  std::optional<std::string> nameInScratch(const std::string& path) const;

  /// Opens /dev/ptmx.
  UniqueFd makeTerminal(int flags);

 private:
  /// The path's name under the private root, if it leads there.
  std::optional<std::string> privateName(const std::string& path) const;
  /// Whether the program may read `path` or something under it.
  bool leadsToReadable(const std::string& path) const;

  const Setup& setup_;
  UniqueFd privateRoot_;
  UniqueFd scratch_;
  std::map<std::string, UniqueFd> terminals_;  ///< A handle dies with its terminal, whose name is used again.
};

/// Opens a file under `folder` with the `resolve` flags of openat2, and takes other flags as open does.
UniqueFd openWithin(int folder, const std::string& name, int flags, mode_t mode, std::uint64_t resolve);

}  // namespace judge::sandbox
