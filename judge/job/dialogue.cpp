#include "job/dialogue.hpp"

#include <fcntl.h>
#include <poll.h>

#include <chrono>

#include "base/error.hpp"

// We hold the reading end of both pipes, so neither side dies of a broken pipe. We also hold the program's
// writing end, so the validator never sees the end of its input before we have noted that the program ended.
// The validator may close its output early: some problems have the program read to the end.

namespace judge::job {
namespace {

/// After the program fails, the validator has this long to reject what it was sent before it sees the end.
constexpr std::chrono::milliseconds kValidatorGrace{250};
/// The same while it has yet to read that, or once it has closed its output and so is likely to be ending.
constexpr std::chrono::seconds kBusyValidatorGrace{3};

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw JudgeError("cannot make a pipe: {}", lastError());
    readEnd = UniqueFd(ends[0]);
    writeEnd = UniqueFd(ends[1]);
  }
  UniqueFd readEnd;
  UniqueFd writeEnd;
};

using Deadline = std::chrono::steady_clock::time_point;

/// Waits for a worker, throwing away what it writes for the side that has ended. False at the deadline.
bool awaitEnd(const Worker& worker, const Pipe& unread, Deadline deadline = Deadline::max()) {
  std::array<pollfd, 2> events{{{worker.endEvent(), POLLIN}, {unread.readEnd.get(), POLLIN}}};
  std::array<char, 1 << 16> discarded;
  while (std::chrono::steady_clock::now() < deadline) {
    poll(events.data(), events.size(), 10);
    if (events[0].revents != 0) return true;
    if (events[1].revents != 0 && readSome(events[1].fd, discarded.data(), discarded.size()) == 0) {
      events[1].fd = -1;
    }
  }
  return false;
}

bool pipeShows(const Pipe& pipe, short event) {
  pollfd state{pipe.readEnd.get(), POLLIN};
  poll(&state, 1, 0);
  return (state.revents & event) != 0;
}

bool endsWithinGrace(const Worker& validator, const Pipe& toProgram, const Pipe& toValidator) {
  const auto now = std::chrono::steady_clock::now;
  const Deadline latest = now() + kBusyValidatorGrace;
  for (bool wasBusy = true; wasBusy && now() < latest;) {
    wasBusy = pipeShows(toValidator, POLLIN) || pipeShows(toProgram, POLLHUP);
    if (awaitEnd(validator, toProgram, now() + kValidatorGrace)) return true;
  }
  return false;
}

}  // namespace

Dialogue runDialogue(Worker& programWorker, const Job& program, Worker& validatorWorker, const Job& validator,
                     int acceptingCode) {
  Pipe toProgram;
  Pipe toValidator;
  validatorWorker.start(validator, {toValidator.readEnd.get(), toProgram.writeEnd.get()});
  toProgram.writeEnd.reset();
  programWorker.start(program, {toProgram.readEnd.get(), toValidator.writeEnd.get()});

  std::array<pollfd, 2> ends{{{validatorWorker.endEvent(), POLLIN}, {programWorker.endEvent(), POLLIN}}};
  while (poll(ends.data(), ends.size(), -1) <= 0) {
  }
  Dialogue dialogue;
  if (ends[0].revents != 0) {
    dialogue.validatorFirst = true;
    dialogue.validator = validatorWorker.finish(validator);
    if (!dialogue.validator.exitedWith(acceptingCode)) programWorker.cancel();
    awaitEnd(programWorker, toValidator);
    dialogue.program = programWorker.finish(program);
    return dialogue;
  }
  dialogue.program = programWorker.finish(program);
  dialogue.validatorFirst =
      !dialogue.program.succeeded() && endsWithinGrace(validatorWorker, toProgram, toValidator);
  toValidator.writeEnd.reset();
  awaitEnd(validatorWorker, toProgram);
  dialogue.validator = validatorWorker.finish(validator);
  return dialogue;
}

}  // namespace judge::job
