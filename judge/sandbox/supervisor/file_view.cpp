#include "sandbox/supervisor/file_view.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>

#include "sandbox/supervisor/proc.hpp"

namespace judge::sandbox {
namespace {

constexpr std::string_view kTerminalFolder = "/dev/pts/";

UniqueFd noFile(int error) {
  errno = error;
  return {};
}

}  // namespace

UniqueFd openWithin(int folder, const std::string& name, int flags, mode_t mode, std::uint64_t resolve) {
  const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const open_how how{static_cast<unsigned>(flags | O_CLOEXEC), creates ? mode & ALLPERMS : 0, resolve};
  return UniqueFd(static_cast<int>(syscall(SYS_openat2, folder, name.c_str(), &how, sizeof how)));
}

FileView::FileView(const Setup& setup)
    : setup_(setup),
      privateRoot_(::open(privateRootOf(setup).c_str(), O_PATH | O_CLOEXEC)),
      scratch_(::open((setup.box + "/work").c_str(), O_PATH | O_CLOEXEC)) {}

bool FileView::leadsToReadable(const std::string& path) const {
  const auto isAlong = [&](const std::string& root) { return isUnder(path, root) || isUnder(root, path); };
  return isAlong(setup_.box + "/in") || isAlong(setup_.box + "/work") || isAlong("/proc") ||
         std::ranges::any_of(setup_.readable, isAlong) ||
         std::ranges::any_of(setup_.aliases, isAlong, &PathAlias::path) || isAlong(temporaryFolderOf(setup_));
}

std::optional<std::string> FileView::privateName(const std::string& path) const {
  for (const std::string folder : {"/tmp", "/dev/shm"}) {
    if (!isUnder(path, folder) || (path + "/").find("/../") != std::string::npos) continue;
    // Our own folders, or a compiler, may lie in the machine's /tmp.
    const std::string top = path.substr(0, path.find('/', folder.size() + 1));
    if (top.size() <= folder.size() + 1 || !leadsToReadable(top)) return "tmp" + path.substr(folder.size());
  }
  return std::nullopt;
}

std::optional<std::string> FileView::nameInScratch(const std::string& path) const {
  if (setup_.scratchAlias.empty() || !isUnder(path, setup_.scratchAlias)) return std::nullopt;
  return "." + path.substr(setup_.scratchAlias.size());
}

std::string FileView::linkTargetFrom(int folder, const std::string& target) const {
  const std::optional<std::string> name = nameInScratch(target);
  const std::string scratch = setup_.box + "/work";
  const std::string place = targetOf(linkTo(folder));
  if (!name || !isUnder(place, scratch)) return target;
  std::string way;
  for (auto depth = std::ranges::count(place.substr(scratch.size()), '/'); depth > 0; --depth) way += "../";
  return way + *name;
}

bool FileView::isRedirected(const std::string& path) const {
  return path.starts_with(kTerminalFolder) || nameInScratch(path) || privateName(path).has_value();
}

UniqueFd FileView::open(const std::string& path, int flags, mode_t mode) const {
  if (const auto name = privateName(path))
    return openWithin(privateRoot_.get(), *name, flags, mode, RESOLVE_IN_ROOT);
  if (const auto name = nameInScratch(path))
    return openWithin(scratch_.get(), *name, flags, mode, RESOLVE_IN_ROOT);
  const auto terminal = terminals_.find(path);
  if (terminal == terminals_.end()) return noFile(ENOENT);
  const int plain = (flags & ~O_NOFOLLOW) | O_NOCTTY | O_CLOEXEC;
  return UniqueFd(::open(linkTo(terminal->second.get()).c_str(), plain, 0));
}

UniqueFd FileView::find(const GivenPath& given, bool followsLink) const {
  std::string path = given.text;
  const std::string start = given.call.descriptorPath(given.folder);
  if (path.empty()) return UniqueFd(::open(start.c_str(), O_PATH | O_CLOEXEC));
  const int flags = O_PATH | O_CLOEXEC | (followsLink ? 0 : O_NOFOLLOW);
  if (isRedirected(path)) return open(path, flags, 0);
  for (const PathAlias& alias : setup_.aliases) {
    if (isUnder(alias.target, "/proc") && isUnder(path, alias.path))
      path.replace(0, alias.path.size(), alias.target);
  }
  if (const std::string self = "/proc/self/"; path.starts_with(self))
    path.replace(0, self.size(), given.call.procPath(""));
  if (path[0] != '/') path.insert(0, start + "/");

  UniqueFd found(::open(path.c_str(), flags));
  struct stat status {};
  if (!found || fstat(found.get(), &status) != 0) return found;
  const bool isNamedData = (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) && status.st_nlink > 0;
  if (!isNamedData) return found;
  if (const std::string real = targetOf(linkTo(found.get())); !real.empty() && leadsToReadable(real))
    return found;
  found.reset();
  return noFile(ENOENT);
}

FileView::Entry FileView::entryOf(const GivenPath& path) const {
  const std::string& text = path.text;
  const std::optional<std::string> name = nameInScratch(text) ? nameInScratch(text) : privateName(text);
  if (name == "tmp" || name == "tmp/" || name == "." || name == "./") return {find(path, true), "."};
  const std::size_t slash = text.rfind('/', text.find_last_not_of('/'));
  const std::size_t nameStart = slash == std::string::npos ? 0 : slash + 1;
  return {find({path.call, path.folder, text.substr(0, nameStart)}, true), text.substr(nameStart)};
}

UniqueFd FileView::makeTerminal(int flags) {
  std::erase_if(terminals_, [](const auto& terminal) {
    struct stat status {};
    return fstat(terminal.second.get(), &status) != 0 || status.st_nlink == 0;
  });
  if (std::ssize(terminals_) >= kMaxTerminals) return noFile(ENOSPC);
  UniqueFd master(::open("/dev/ptmx", (flags & (O_ACCMODE | O_NONBLOCK)) | O_NOCTTY | O_CLOEXEC));
  unsigned number = 0;
  if (!master || ioctl(master.get(), TIOCGPTN, &number) != 0) return master;
  const std::string name = std::string(kTerminalFolder) + std::to_string(number);
  if (UniqueFd handle(::open(name.c_str(), O_PATH | O_CLOEXEC)); handle) terminals_[name] = std::move(handle);
  return master;
}

}  // namespace judge::sandbox
