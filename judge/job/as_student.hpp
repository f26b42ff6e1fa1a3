#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <thread>

#include "job/worker.hpp"
#include "sandbox/grader_calls.hpp"

namespace judge::job {

/// Runs the commands that a grader gives to `as-student`, each in a sandbox of its own and on a thread of its
/// own. Whatever comes from the grader is checked, since a student's code may run in there too.
class StudentCommands {
 public:
  struct Workers {
    std::function<std::unique_ptr<Worker>(const Job&)> take;
    std::function<void(std::unique_ptr<Worker>)> giveBack;
  };

  /// `model` is each command's job, without the command.
  StudentCommands(const Job& model, Workers workers, bool alone)
      : model_(model), workers_(std::move(workers)), alone_(alone) {}
  StudentCommands(const StudentCommands&) = delete;
  StudentCommands& operator=(const StudentCommands&) = delete;
  ~StudentCommands() { endAll(); }

  /// Returns once the grader has ended and so closed the door. A failure of ours throws JudgeError.
  void serve(sandbox::Channel door);
  /// How the commands ended.
  const std::vector<sandbox::Usage>& usages() const { return usages_; }

 private:
  struct Connection {
    explicit Connection(UniqueFd socket) : channel(std::move(socket)) {}

    sandbox::Channel channel;
    std::thread thread;
    std::atomic<bool> isDone = false;
  };

  void answer(sandbox::Channel& grader);
  Job jobOf(const sandbox::StudentCommand& command) const;
  void noteFailure(const std::string& cause);
  void endAll();

  const Job& model_;
  Workers workers_;
  bool alone_;
  std::list<Connection> connections_;
  std::mutex mutex_;
  std::vector<sandbox::Usage> usages_;
  std::string failure_;
};

}  // namespace judge::job
