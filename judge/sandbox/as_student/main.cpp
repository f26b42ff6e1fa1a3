// `as-student COMMAND`, which a course's grader calls inside its sandbox. grader_calls.hpp says how it works.

#include <poll.h>
#include <sys/file.h>
#include <sys/ioctl.h>

#include <csignal>
#include <cstdio>

#include "sandbox/channel.hpp"
#include "sandbox/grader_calls.hpp"
#include "sandbox/protocol.hpp"

namespace judge::sandbox {
namespace {

namespace fs = std::filesystem;

constexpr int kOwnFailure = 125;

int checked(int result, const char* doing) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), doing);
  return result;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// The supervisor's answer to kAskForDoor.
struct Door {
  ino_t graderOutput = 0;
  Channel channel{UniqueFd(checked(ioctl(-1, kAskForDoor, &graderOutput), "cannot reach the judge"))};

  Channel connect() {
    std::array<int, 2> ends{};
    checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "cannot reach the judge");
    const UniqueFd judgesEnd(ends[1]);
    channel.send('c', {judgesEnd.get()});
    return Channel(UniqueFd(ends[0]));
  }
};

/// Passes on what the student's command prints. The command gets only pipes, since with a file of the
/// grader's it could read or change the whole of that.
class Relay {
 public:
  Relay(ino_t graderOutput, const fs::path& graderFolder) {
    const std::string name = variable(kResultsVariable);
    struct stat results {};
    const bool hasFile = !name.empty() && stat((graderFolder / name).c_str(), &results) == 0;
    const auto holdsResults = [&](int fd) {
      struct stat status {};
      if (fstat(fd, &status) != 0) return false;
      return name.empty() ? S_ISFIFO(status.st_mode) && status.st_ino == graderOutput
                          : hasFile && isSame(status, results);
    };
    errors_ = holdsResults(STDERR_FILENO) ? -1 : STDERR_FILENO;
    const int output = holdsResults(STDOUT_FILENO) ? errors_ : STDOUT_FILENO;
    streams_ = {endFor(output)};
    // One pipe for both keeps their order.
    struct stat first {};
    struct stat second {};
    const bool areOne = fstat(output, &first) == 0 && fstat(errors_, &second) == 0 && isSame(first, second);
    streams_.push_back(areOne ? streams_[0] : endFor(errors_));
  }

  /// The command's stdout and stderr.
  const std::vector<int>& streams() const { return streams_; }

  /// Returns once the command has ended, or with false once it has printed too much.
  bool run(std::int64_t room) {
    writeEnds_.clear();
    std::array<char, 64 * kKiB> buffer;
    while (!pipes_.empty() && room >= 0) {
      std::vector<pollfd> events;
      events.reserve(pipes_.size());
      for (const Pipe& pipe : pipes_) events.push_back({pipe.readEnd.get(), POLLIN});
      poll(events.data(), events.size(), -1);
      for (std::size_t at = events.size(); at-- > 0;) {
        if (events[at].revents == 0) continue;
        const ssize_t count = read(events[at].fd, buffer.data(), buffer.size());
        if (count <= 0) {
          pipes_.erase(pipes_.begin() + static_cast<std::ptrdiff_t>(at));
        } else if ((room -= count) >= 0) {
          writeAll(pipes_[at].target, {buffer.data(), static_cast<std::size_t>(count)});
        }
      }
    }
    return room >= 0;
  }

  void say(const std::string& note) const { writeAll(errors_, "as-student: " + note + "\n"); }

 private:
  struct Pipe {
    UniqueFd readEnd;
    int target;
  };

  static bool isSame(const struct stat& one, const struct stat& other) {
    return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
  }

  static void writeAll(int fd, std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t count = write(fd, bytes.data(), bytes.size());
      pollfd ready{fd, POLLOUT};
      if (count < 0 && (errno != EAGAIN || poll(&ready, 1, -1) < 0)) return;
      bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
  }

  int endFor(int target) {
    // A grader that talks through a terminal wants the program to see one.
    if (isatty(target) != 0) return target;
    std::array<int, 2> ends{};
    checked(pipe(ends.data()), "cannot make a pipe");
    pipes_.push_back({UniqueFd(ends[0]), target});
    return writeEnds_.emplace_back(ends[1]).get();
  }

  int errors_;  ///< Negative if what goes there is dropped.
  std::vector<int> streams_;
  std::vector<Pipe> pipes_;
  std::vector<UniqueFd> writeEnds_;
};

/// The submission's folder is all that the command has, and goes by another name there.
std::string relocated(std::string text, const fs::path& submission) {
  for (const std::string& name :
       {submission.string(), std::string(kGraderFolder) + "/" + kSubmissionFolder}) {
    const std::string inside = std::string(kBoxFolder) + "/work";
    for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos; at += inside.size())
      text.replace(at, name.size(), inside);
  }
  return text;
}

/// Commands that run at once take turns at copying.
UniqueFd lockOn(const fs::path& folder) {
  UniqueFd lock(checked(open(folder.c_str(), O_RDONLY | O_DIRECTORY), "cannot open submission/"));
  checked(flock(lock.get(), LOCK_EX), "cannot lock submission/");
  return lock;
}

StudentCommand commandOf(char** words, const fs::path& submission) {
  const UniqueFd lock = lockOn(submission);
  StudentCommand command{.files = copyOfFolder(submission)};
  for (char** word = words; *word != nullptr; ++word) command.words.push_back(relocated(*word, submission));
  for (char** entry = environ; *entry != nullptr; ++entry)
    command.environment.push_back(relocated(*entry, submission));
  const fs::path here = fs::current_path().lexically_relative(submission);
  command.folder = here.empty() || *here.begin() == ".." ? "." : here;
  return command;
}

int runAsStudent(Door& door, char** words) {
  if (*words == nullptr) throw std::runtime_error("needs a command, as in `as-student ./program`");
  const fs::path graderFolder = variable(kGraderFolderVariable);
  if (graderFolder.empty())
    throw std::runtime_error(std::string("needs the variable ") + kGraderFolderVariable);
  const fs::path submission = graderFolder / kSubmissionFolder;
  const StudentCommand command = commandOf(words, submission);
  Relay relay(door.graderOutput, graderFolder);
  Channel judge = door.connect();
  judge.send(command, {STDIN_FILENO, relay.streams()[0], relay.streams()[1]});
  if (!relay.run(std::stoll(variable(kStudentOutputVariable)))) {
    relay.say("the command went over the limit on its output");
    return 128 + SIGXFSZ;
  }
  std::vector<UniqueFd> none;
  const std::optional<StudentResult> result = judge.receive<StudentResult>(none);
  if (!result) throw std::runtime_error("the judge could not run the command");
  if (!result->note.empty()) relay.say("the command " + result->note);
  const UniqueFd lock = lockOn(submission);
  applyChanges(submission, command.files, result->files);
  if (result->signal != 0) {
    std::signal(result->signal, SIG_DFL);
    std::raise(result->signal);
  }
  return result->status;
}

}  // namespace
}  // namespace judge::sandbox

int main(int /*count*/, char** words) try {
  // A stream that the grader closed must not become one of our own descriptors.
  while (true) {
    const int filler = open("/dev/null", O_RDWR);
    if (filler < 0 || filler > STDERR_FILENO) break;
  }
  judge::sandbox::Door door;
  try {
    return judge::sandbox::runAsStudent(door, words + 1);
  } catch (const std::exception& error) {
    // The grader would take it for the student's failure.
    door.connect().send(judge::sandbox::StudentCommand{error.what()});
    throw;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "as-student: %s\n", error.what());
  return judge::sandbox::kOwnFailure;
}
