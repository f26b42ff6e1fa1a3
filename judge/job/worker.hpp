#pragma once

#include "job/job.hpp"
#include "sandbox/sandbox.hpp"

namespace judge::job {

sandbox::SandboxKind sandboxKindOf(const Job& job);

/// Seekable like a file, but a program cannot change it, even by opening it again through /proc.
UniqueFd sealedCopyOf(std::string_view bytes);

/// Runs jobs in one sandbox. Read-only files stay in place for the next job that wants the same ones.
class Worker {
 public:
  Worker(sandbox::Isolation isolation, const sandbox::SandboxKind& kind, const std::vector<fs::path>& hidden)
      : kind_(kind), sandbox_(isolation, kind, hidden) {}

  const sandbox::SandboxKind& kind() const { return kind_; }
  /// How many bytes of the job's files are already in place.
  std::int64_t bytesInPlace(const Job& job) const;
  /// False once its supervisor was killed while it waited, or its files were removed.
  bool isUsable() const;

  /// `streams`, if given, are its stdin, its stdout and maybe its stderr. `alone` says that nothing else of
  /// ours runs. A grader gets the `door`.
  void start(const Job& job, bool alone, std::vector<int> streams = {}, int door = -1);
  void cancel() { sandbox_.cancel(); }
  int endEvent() const { return sandbox_.endEvent(); }
  /// `inspect` may look into scratchFolder() before that is emptied.
  Outcome finish(const Job& job, const std::function<void(const Outcome&)>& inspect = {});
  const fs::path& scratchFolder() const { return sandbox_.scratchFolder(); }

 protected:
  static sandbox::Request requestFor(const Job& job, bool alone);
  void placeScratch(const Job& job);
  void begin(const Job& job, sandbox::Request request, std::vector<int> streams, int door = -1);
  Outcome outcomeOf(const Job& job, sandbox::Report report) const;
  sandbox::Sandbox& box() { return sandbox_; }

 private:
  /// False once its files were removed, as a cleaner of /tmp does.
  bool isIntact() const;
  void placeFiles(const Blobs& files);
  Blobs collectScratch(const std::string& only) const;

  sandbox::SandboxKind kind_;
  sandbox::Sandbox sandbox_;
  std::map<std::string, std::string> placedHashes_;
};

}  // namespace judge::job
