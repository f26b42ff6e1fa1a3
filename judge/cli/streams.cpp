#include "cli/streams.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

#include "base/error.hpp"

namespace judge::cli {
namespace {

struct GuardedStream {
  const int fd;
  std::atomic<int> error = 0;
};

GuardedStream guardedOutput{STDOUT_FILENO};
GuardedStream guardedErrors{STDERR_FILENO};

ssize_t writeOrNoteError(void* cookie, const char* bytes, std::size_t size) {
  GuardedStream& stream = *static_cast<GuardedStream*>(cookie);
  for (std::size_t done = 0; done < size;) {
    if (const ssize_t written = write(stream.fd, bytes + done, size - done); written >= 0) {
      done += written;
    } else if (errno == EAGAIN || errno == EINTR) {
      pollfd room{stream.fd, POLLOUT};
      poll(&room, 1, -1);
    } else {
      if (errno != EPIPE) stream.error = errno;  // A reader such as `head` has had all that it wants.
      break;
    }
  }
  return static_cast<ssize_t>(size);
}

}  // namespace

void guardStandardStreams() {
  // Or else the next file that we open, such as a result, would become the closed stream.
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  stdout = fopencookie(&guardedOutput, "w", {.write = writeOrNoteError});
  stderr = fopencookie(&guardedErrors, "w", {.write = writeOrNoteError});
  std::setvbuf(stdout, nullptr, isatty(STDOUT_FILENO) != 0 ? _IOLBF : _IOFBF, BUFSIZ);
  std::setvbuf(stderr, nullptr, _IONBF, 0);
}

void requireOutputWritten() {
  std::fflush(stdout);
  if (const int error = guardedOutput.error)
    throw JudgeError("cannot write to standard output: {}", std::generic_category().message(error));
}

}  // namespace judge::cli
