#include "sandbox/supervisor/file_broker.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "sandbox/supervisor/proc.hpp"

namespace judge::sandbox {
namespace {

mode_t typeOf(const UniqueFd& file) {
  struct stat status {};
  return file && fstat(file.get(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/// We make files with the caller's mask.
class CallersMask {
 public:
  explicit CallersMask(const Call& call)
      : ours_(umask(statusField(readProc(call.procPath("status")), "Umask", 8))) {}
  CallersMask(const CallersMask&) = delete;
  CallersMask& operator=(const CallersMask&) = delete;
  ~CallersMask() { umask(ours_); }

 private:
  mode_t ours_;
};

Answer inspect(const Call& call, const PathCall& form, int file) {
  if (form.kind == PathCall::Access)
    return Answer::of(access(linkTo(file).c_str(), static_cast<int>(form.value)));
  const auto hand = [&](long result, auto& status) {
    return result < 0 || call.write(form.value, &status, sizeof status) ? Answer::of(result)
                                                                        : Answer::error(EFAULT);
  };
  struct stat status {};
  if (form.kind == PathCall::Stat) return hand(fstat(file, &status), status);
  struct statx extended {};
  return hand(statx(file, "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &extended), extended);
}

Answer setTimes(const Call& call, const PathCall& form, int file) {
  if (form.value == 0) return Answer::of(utimensat(file, "", nullptr, AT_EMPTY_PATH));
  std::array<long, 4> given{};
  const bool hasFractions = form.kind != PathCall::SetSeconds;
  if (!call.read(form.value, given.data(), sizeof given / (hasFractions ? 1 : 2)))
    return Answer::error(EFAULT);
  std::array<timespec, 2> times{{{given[0], given[1]}, {given[2], given[3]}}};
  if (!hasFractions) times = {{{given[0], 0}, {given[1], 0}}};
  for (timespec& time : times) {
    if (form.kind == PathCall::SetMicroseconds)
      time.tv_nsec = std::clamp(time.tv_nsec, -1L, 1'000'000L) * 1000;
  }
  return Answer::of(utimensat(file, "", times.data(), AT_EMPTY_PATH));
}

Answer changeFile(const Call& call, const PathCall& form, int file) {
  const auto keeps = [](__u64 asked, uid_t own) {
    return static_cast<uid_t>(asked) == own || static_cast<int>(asked) == -1;
  };
  switch (form.kind) {
    case PathCall::Chmod:
      return Answer::of(chmod(linkTo(file).c_str(), form.value));
    case PathCall::Chown:
      return keeps(form.value, geteuid()) && keeps(form.extra, getegid()) ? Answer::of(0) : Answer::refusal();
    case PathCall::Truncate:
      return Answer::of(truncate(linkTo(file).c_str(), static_cast<off_t>(form.value)));
    default:
      return setTimes(call, form, file);
  }
}

/// Landlock's rule for /proc names only the first process, so we open a child's own files for it.
Answer openOwnProc(const Call& call, const std::string& name, int flags) {
  const pid_t process = static_cast<pid_t>(statusField(readProc(call.procPath("status")), "Tgid"));
  const UniqueFd folder(open(("/proc/" + std::to_string(process)).c_str(), O_PATH | O_CLOEXEC));
  const UniqueFd file = openWithin(folder.get(), name, flags, 0, RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS);
  return file ? call.give(file, (flags & O_CLOEXEC) != 0) : Answer::proceed();
}

}  // namespace

/// Landlock lets O_PATH open anything, and fstat would then give its size. We cannot pass such a handle on,
/// so the program's own files are opened for reading.
Answer FileBroker::openHandle(const GivenPath& path, int flags) const {
  const UniqueFd found = view_.find(path, (flags & O_NOFOLLOW) == 0);
  if (!found) return Answer::error(errno);
  if ((flags & O_DIRECTORY) != 0 && typeOf(found) != S_IFDIR) return Answer::error(ENOTDIR);
  if (!own_.hold(found.get())) return Answer::error(EACCES);
  if (typeOf(found) == S_IFLNK) return Answer::error(EOPNOTSUPP);
  return path.call.give(UniqueFd(::open(linkTo(found.get()).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)),
                        (flags & O_CLOEXEC) != 0);
}

/// That waits for the other end, which we may have to open meanwhile. The child ends with the run.
Answer FileBroker::openFifo(const Call& call, int fifo, int flags) {
  std::erase_if(openers_, [](pid_t opener) { return waitpid(opener, nullptr, WNOHANG) != 0; });
  const pid_t opener = std::ssize(openers_) < kMaxTasks ? fork() : -1;
  if (opener < 0) return Answer::error(ENFILE);
  if (opener == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    UniqueFd end(::open(linkTo(fifo).c_str(), flags & O_ACCMODE));
    const Answer given = call.give(end, (flags & O_CLOEXEC) != 0);
    end.reset();
    call.reply(given);
    _exit(0);
  }
  openers_.push_back(opener);
  return {Answer::Later};
}

Answer FileBroker::open(const GivenPath& path, const PathCall& form) {
  const int flags = static_cast<int>(form.flags);
  const bool closesOnExec = (flags & O_CLOEXEC) != 0;
  const bool isRedirected = view_.isRedirected(path.text);
  const int use = flags & (O_ACCMODE | O_TRUNC);
  // Before ABI 3, Landlock lets O_TRUNC through when a file is not opened for writing.
  if (use == O_TRUNC || (use & O_ACCMODE) == O_ACCMODE) return Answer::refusal(EACCES);
  if ((flags & O_PATH) != 0 && (isRedirected || (flags & O_DIRECTORY) == 0)) return openHandle(path, flags);
  if (path.text == "/dev/ptmx") return path.call.give(view_.makeTerminal(flags), closesOnExec);
  if (const std::string self = "/proc/self/";
      (setup_.mayFork || setup_.keepsHosts) && use == O_RDONLY && path.text.starts_with(self))
    return openOwnProc(path.call, path.text.substr(self.size()), flags);
  if (!isRedirected) return Answer::proceed();

  const bool mayWait = (flags & (O_NONBLOCK | O_EXCL | O_DIRECTORY)) == 0;
  if (const UniqueFd found = view_.find(path, (flags & O_NOFOLLOW) == 0); mayWait && typeOf(found) == S_IFIFO)
    return openFifo(path.call, found.get(), flags);
  const CallersMask mask(path.call);
  // It may have become a FIFO since.
  const UniqueFd opened = view_.open(path.text, flags | O_NONBLOCK, form.value);
  if (opened) fcntl(opened.get(), F_SETFL, flags);
  return path.call.give(opened, closesOnExec);
}

Answer FileBroker::changeEntry(const GivenPath& path, const PathCall& form) const {
  const std::string target = form.kind == PathCall::Symlink ? path.call.textAt(form.value).value_or("") : "";
  if (!view_.isRedirected(path.text) && !view_.nameInScratch(target)) return Answer::proceed();
  const FileView::Entry entry = view_.entryOf(path);
  if (!entry.parent) return Answer::error(errno);
  const int parent = entry.parent.get();
  const char* name = entry.name.c_str();
  if (!own_.hold(parent)) return Answer::error(EACCES);
  if (form.kind == PathCall::Remove) return Answer::of(unlinkat(parent, name, static_cast<int>(form.flags)));
  if (form.kind == PathCall::Symlink)
    return Answer::of(symlinkat(view_.linkTargetFrom(parent, target).c_str(), parent, name));
  const CallersMask mask(path.call);
  return Answer::of(form.kind == PathCall::MakeFolder ? mkdirat(parent, name, form.value)
                                                      : mknodat(parent, name, form.value, 0));
}

Answer FileBroker::moveOrLink(const GivenPath& path, const PathCall& form) const {
  const std::optional<std::string> second = path.call.textAt(form.value);
  if (!second) return Answer::error(EFAULT);
  // The first ABI lets no file into another folder.
  const bool isRedirected = view_.isRedirected(path.text) || view_.isRedirected(*second);
  if (!isRedirected && setup_.landlockAbi > 1) return Answer::proceed();
  const FileView::Entry to = view_.entryOf({path.call, static_cast<int>(form.extra), *second});
  if (!to.parent) return Answer::error(errno);
  const bool links = form.kind == PathCall::Link;
  const FileView::Entry from =
      links ? FileView::Entry{view_.find(path, (form.flags & AT_SYMLINK_FOLLOW) != 0)} : view_.entryOf(path);
  if (!from.parent) return Answer::error(errno);
  if (!own_.hold(from.parent.get()) || !own_.hold(to.parent.get())) return Answer::error(EXDEV);
  return Answer::of(links ? linkat(AT_FDCWD, linkTo(from.parent.get()).c_str(), to.parent.get(),
                                   to.name.c_str(), AT_SYMLINK_FOLLOW)
                          : renameat2(from.parent.get(), from.name.c_str(), to.parent.get(), to.name.c_str(),
                                      form.flags & (RENAME_NOREPLACE | RENAME_EXCHANGE)));
}

Answer FileBroker::readLink(const GivenPath& path, const PathCall& form) const {
  if (!view_.isRedirected(path.text)) return Answer::proceed();
  const UniqueFd link = view_.find(path, false);
  if (!link) return Answer::error(errno);
  if (typeOf(link) != S_IFLNK) return Answer::error(EINVAL);
  std::string target(std::min<__u64>(form.extra, 4 * kKiB), '\0');
  const ssize_t size = readlinkat(link.get(), "", target.data(), target.size());
  return size < 0 || path.call.write(form.value, target.data(), size) ? Answer::of(size)
                                                                      : Answer::error(EFAULT);
}

Answer FileBroker::answer(const Call& call, const PathCall& form) {
  const bool hasPath = form.path != PathCall::kNoPath;
  const std::optional<std::string> text = hasPath ? call.textAt(form.path) : "";
  if (!text) return Answer::error(EFAULT);
  const GivenPath path{call, static_cast<int>(form.folder), *text};
  if (form.kind == PathCall::Open) return text->empty() ? Answer::error(ENOENT) : open(path, form);
  if (form.kind <= PathCall::Remove) return changeEntry(path, form);
  if (form.kind <= PathCall::Link) return moveOrLink(path, form);
  if (form.kind == PathCall::ReadLink) return readLink(path, form);

  if (hasPath && text->empty() && (form.flags & AT_EMPTY_PATH) == 0) return Answer::error(ENOENT);
  const UniqueFd file = view_.find(path, (form.flags & AT_SYMLINK_NOFOLLOW) == 0);
  if (!file) return Answer::error(errno);
  if (form.kind <= PathCall::Access) return inspect(call, form, file.get());
  return own_.hold(file.get()) ? changeFile(call, form, file.get()) : Answer::refusal();
}

}  // namespace judge::sandbox
