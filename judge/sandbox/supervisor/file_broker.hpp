#pragma once

#include "sandbox/supervisor/file_view.hpp"
#include "sandbox/supervisor/path_call.hpp"

namespace judge::sandbox {

/// Answers calls on files under Landlock, where Landlock cannot judge them or the FileView leads elsewhere.
///
/// We check a file through a handle and then act on that same handle, since another thread could change a
/// path after we have read it. A call that we leave to the kernel is one that Landlock judges.
class FileBroker {
 public:
  FileBroker(const Setup& setup, const OwnFolders& own) : setup_(setup), own_(own), view_(setup) {}

  Answer answer(const Call& call, const PathCall& form);

 private:
  Answer open(const GivenPath& path, const PathCall& form);
  Answer openHandle(const GivenPath& path, int flags) const;
  Answer openFifo(const Call& call, int fifo, int flags);
  Answer changeEntry(const GivenPath& path, const PathCall& form) const;
  Answer moveOrLink(const GivenPath& path, const PathCall& form) const;
  Answer readLink(const GivenPath& path, const PathCall& form) const;

  const Setup& setup_;
  const OwnFolders& own_;
  FileView view_;
  std::vector<pid_t> openers_;  ///< Children of ours that wait for the other end of a FIFO.
};

}  // namespace judge::sandbox
