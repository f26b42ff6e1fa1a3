#pragma once

#include "sandbox/supervisor/call.hpp"

namespace judge::sandbox {

/// A call on a file, in the form of its `...at` variant.
struct PathCall {
  /// In groups: what changes a folder, what has two paths, what only looks, and what changes a file.
  enum Kind {
    Open,
    MakeFolder,
    MakeNode,
    Symlink,
    Remove,
    Rename,
    Link,
    ReadLink,
    Stat,
    Statx,
    Access,
    Chmod,
    Chown,
    Truncate,
    SetSeconds,
    SetMicroseconds,
    SetNanoseconds
  };

  /// In the place of a path's address, where the call is on the descriptor itself.
  static constexpr __u64 kNoPath = ~0ULL;

  /// Nothing for any other call.
  static std::optional<PathCall> of(const Call& call);

  Kind kind;
  __u64 folder;
  __u64 path;
  __u64 flags = 0;
  __u64 value = 0;  ///< The mode, owner or length, or the address of a second path, the times or the result.
  __u64 extra = 0;  ///< The second path's folder, the group, or the room for the result.
};

}  // namespace judge::sandbox
