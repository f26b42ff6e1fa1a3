#include "job/as_student.hpp"

#include <poll.h>

#include <csignal>

#include "base/error.hpp"
#include "base/text.hpp"
#include "job/ending.hpp"

namespace judge::job {
namespace {

constexpr std::size_t kMostCommandsAtOnce = 16;
constexpr std::size_t kLargestCommandBytes = sandbox::kScratchBytes + 8 * kMiB;
/// As `timeout` ends.
constexpr int kTimedOut = 124;

/// A file of the grader's goes in as a copy: its descriptor could be opened again for writing, and that of a
/// folder leads to all the others.
UniqueFd harmlessInput(UniqueFd given) {
  struct stat status {};
  if (fstat(given.get(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return given;
  const off_t start = std::max<off_t>(0, lseek(given.get(), 0, SEEK_CUR));
  const off_t most = sandbox::SandboxKind{.isRoomy = true}.scratchBytes();
  std::string bytes(std::clamp<off_t>(status.st_size - start, 0, most), '\0');
  bytes.resize(std::max<ssize_t>(0, pread(given.get(), bytes.data(), bytes.size(), start)));
  return sealedCopyOf(bytes);
}

sandbox::StudentResult studentResultOf(const sandbox::Usage& usage, const sandbox::Limits& limits) {
  using sandbox::Ending;
  if (usage.ending == Ending::Exited) return {usage.exitCode};
  if (usage.ending == Ending::Signalled) return {.status = 128 + usage.signal, .signal = usage.signal};
  const bool isLate = usage.ending == Ending::CpuLimit || usage.ending == Ending::WallLimit;
  return {isLate ? kTimedOut : 128 + SIGKILL, endingInWords(usage, limits)};
}

}  // namespace

Job StudentCommands::jobOf(const sandbox::StudentCommand& command) const {
  Job job = model_;
  // One word with spaces is a shell line.
  const bool isLine = command.words.size() == 1 && splitWords(command.words[0]).size() > 1;
  job.command = {"/bin/bash", "-c", R"(cd -- "$1" && shift && exec "$@")", "as-student", command.folder};
  if (isLine) job.command.insert(job.command.end(), {"/bin/bash", "-c"});
  job.command.insert(job.command.end(), command.words.begin(), command.words.end());
  for (const std::string& entry : command.environment) {
    const std::string name = entry.substr(0, entry.find('='));
    const bool isGraders =
        name.starts_with("JUDGE_") || isOneOf(name, {"HOME", "PWD", "OLDPWD", "LD_PRELOAD"});
    if (!isGraders && name.size() < entry.size())
      job.environment.emplace(name, entry.substr(name.size() + 1));
  }
  return job;
}

void StudentCommands::answer(sandbox::Channel& grader) {
  std::vector<UniqueFd> streams;
  std::optional<sandbox::StudentCommand> command =
      grader.receive<sandbox::StudentCommand>(streams, kLargestCommandBytes);
  if (!command) return;
  if (!command->error.empty()) throw JudgeError("{}", printableLine(shortened(command->error, 300)));
  if (streams.size() != 3 || std::ssize(command->files) > sandbox::kMaxScratchEntries ||
      !sandbox::isWellFormed(command->files))
    throw JudgeError("the request is malformed");

  const Job job = jobOf(*command);
  std::unique_ptr<Worker> worker = workers_.take(job);
  sandbox::applyChanges(worker->scratchFolder(), {}, command->files);
  streams[0] = harmlessInput(std::move(streams[0]));
  worker->start(job, alone_, {streams[0].get(), streams[1].get(), streams[2].get()});
  streams.clear();
  // The grader may give up, as `timeout` makes it.
  std::array<pollfd, 2> events{{{worker->endEvent(), POLLIN}, {grader.fd(), POLLIN}}};
  while (poll(events.data(), events.size(), -1) <= 0) {
  }
  if (events[0].revents == 0) worker->cancel();
  sandbox::FolderCopy files = std::move(command->files);
  const Outcome outcome = worker->finish(job, [&](const Outcome& ended) {
    if (ended.ending == sandbox::Ending::Exited || ended.ending == sandbox::Ending::Signalled)
      files = sandbox::copyOfFolder(worker->scratchFolder());
  });
  workers_.giveBack(std::move(worker));
  {
    const std::lock_guard lock(mutex_);
    usages_.push_back(outcome);
  }
  sandbox::StudentResult result = studentResultOf(outcome, job.limits);
  result.files = std::move(files);
  grader.send(result);
}

void StudentCommands::noteFailure(const std::string& cause) {
  const std::lock_guard lock(mutex_);
  if (failure_.empty()) failure_ = cause;
}

void StudentCommands::endAll() {
  // What a caller sent before it ended can still be read.
  for (Connection& connection : connections_) shutdown(connection.channel.fd(), SHUT_RDWR);
  for (Connection& connection : connections_) {
    if (connection.thread.joinable()) connection.thread.join();
  }
  connections_.clear();
}

void StudentCommands::serve(sandbox::Channel door) {
  for (std::vector<UniqueFd> passed; door.receive<char>(passed, 1) && !passed.empty(); passed.clear()) {
    connections_.remove_if([](Connection& connection) {
      const bool isDone = connection.isDone;
      if (isDone) connection.thread.join();
      return isDone;
    });
    if (connections_.size() == kMostCommandsAtOnce) {
      noteFailure(fmt::format("over {} commands ran at once", kMostCommandsAtOnce));
      continue;
    }
    Connection& connection = connections_.emplace_back(std::move(passed[0]));
    connection.thread = std::thread([this, &connection] {
      try {
        answer(connection.channel);
      } catch (const std::exception& error) {
        noteFailure(error.what());
      }
      shutdown(connection.channel.fd(), SHUT_RDWR);
      connection.isDone = true;
    });
  }
  door.close();
  endAll();
  if (!failure_.empty()) throw JudgeError("as-student: {}", failure_);
}

}  // namespace judge::job
