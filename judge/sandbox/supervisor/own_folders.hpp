#pragma once

#include "sandbox/supervisor/supervisor.hpp"

namespace judge::sandbox {

/// The two folders in which a program may do as it likes: its scratch folder and what it sees as /tmp.
class OwnFolders {
 public:
  /// Makes the scratch folder our working folder, and so the program's.
  explicit OwnFolders(const Setup& setup);

  int scratch() const { return scratch_.get(); }
  int temporary() const { return temporary_.get(); }

  /// Whether a file that we have open is one of them, or lies in one.
  bool hold(int fd) const;
  /// Both together, in bytes or in entries.
  bool areOverLimit() const;

 private:
  const Setup& setup_;
  UniqueFd scratch_;
  UniqueFd temporary_;
};

/// Under Landlock, a folder that holds only `tmp`, to look up the program's paths in as if it were the root.
inline std::string privateRootOf(const Setup& setup) {
  return setup.box + "/root";
}

inline std::string temporaryFolderOf(const Setup& setup) {
  return (setup.isolation == Isolation::Landlock ? privateRootOf(setup) : setup.box) + "/tmp";
}

}  // namespace judge::sandbox
