#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <memory>

#include "sandbox/supervisor/call.hpp"

namespace judge::sandbox {
namespace {

void writeSetting(const std::string& file, const std::string& value) {
  const UniqueFd fd(check(open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0644), "open " + file));
  check(write(fd.get(), value.data(), value.size()), "write " + file);
}

void makeParents(const std::string& path) {
  for (auto slash = path.find('/', 1); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    mkdir(path.substr(0, slash).c_str(), 0755);
  }
}

bool isFolder(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

void makeReadOnly(const std::string& path) {
  // Spelled out because glibc declares these only from 2.36.
  constexpr std::uint64_t kReadOnly = 1, kNoSetUid = 2;
  constexpr unsigned kRecursive = 0x8000;
  const std::uint64_t attributes[4] = {kReadOnly | kNoSetUid};
  check(syscall(SYS_mount_setattr, AT_FDCWD, path.c_str(), kRecursive, attributes, sizeof attributes),
        "make " + path + " read-only");
}

void bindAt(const std::string& source, const std::string& target) {
  makeParents(target);
  isFolder(source) ? mkdir(target.c_str(), 0755) : mknod(target.c_str(), S_IFREG | 0644, 0);
  check(mount(source.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr), "mount " + source);
}

void mountFresh(const char* type, const std::string& target, const std::string& options,
                int flags = MS_NOATIME) {
  makeParents(target + "/");
  check(mount(type, target.c_str(), type, MS_NOSUID | MS_NODEV | flags, options.c_str()),
        std::string("mount a ") + type);
}

/// The kernel allows a new /proc only if it keeps access times as the machine's does.
int procTimeFlags() {
  struct statvfs proc {};
  statvfs("/proc", &proc);
  const auto has = [&](unsigned long flag) { return (proc.f_flag & flag) != 0; };
  const int files = has(ST_NOATIME) ? MS_NOATIME : has(ST_RELATIME) ? 0 : MS_STRICTATIME;
  return files | (has(ST_NODIRATIME) ? MS_NODIRATIME : 0);
}

/// Shows `cover` at `folder`, and in it what `folder` holds: a compiler may be installed under /tmp.
void coverKeepingEntries(const std::string& folder, const std::string& cover) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
  while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
    const std::string name = std::string("/") + entry->d_name;
    if (name != "/." && name != "/.." && (entry->d_type == DT_DIR || entry->d_type == DT_REG))
      bindAt(folder + name, cover + name);
  }
  bindAt(cover, folder);
}

/// A machine that allows no terminals of our own can still run other programs.
void addTerminals(const std::string& root) {
  const std::string folder = root + "/dev/pts";
  const std::string options = "newinstance,ptmxmode=666,mode=600,max=" + std::to_string(kMaxTerminals);
  makeParents(folder + "/");
  if (mount("devpts", folder.c_str(), "devpts", MS_NOSUID | MS_NOEXEC, options.c_str()) != 0) return;
  const int linked = symlink("pts/ptmx", (root + "/dev/ptmx").c_str());
  if (errno != EEXIST) check(linked, "link /dev/ptmx");
}

void nameLoopback(const std::string& root) {
  makeParents(root + "/etc/");
  writeSetting(root + "/etc/hosts", "127.0.0.1 localhost judge\n");
  writeSetting(root + "/etc/protocols", "ip 0 IP\ntcp 6 TCP\nudp 17 UDP\n");
}

void buildRoot(const Setup& setup) {
  const std::string root = setup.box + "/root";
  check(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "make mounts private");
  mountFresh("tmpfs", root, "mode=755");
  if (setup.ownsNetwork) nameLoopback(root);
  for (const std::string& path : setup.readable) bindAt(path, root + path);
  const std::string unreadable = root + "/.masked";
  check(mknod(unreadable.c_str(), S_IFREG, 0), "make a mask");
  for (const std::string& path : setup.masked) {
    isFolder(path) ? mountFresh("tmpfs", root + path, "mode=0") : bindAt(unreadable, root + path);
  }
  for (const PathAlias& alias : setup.aliases) {
    makeParents(root + alias.path);
    check(symlink(alias.target.c_str(), (root + alias.path).c_str()), "link " + alias.path);
  }
  for (const std::string& device : writableDevices(setup)) bindAt(device, root + device);
  addTerminals(root);
  bindAt(setup.box + "/in", root + kBoxFolder + "/in");
  mountFresh("proc", root + "/proc", "hidepid=ptraceable,subset=pid", MS_NOEXEC | procTimeFlags());
  const std::string work = root + kBoxFolder + "/work";
  const std::string temporary = root + kBoxFolder + "/tmp";
  for (const std::string& folder : {work, temporary, root + "/tmp"}) makeParents(folder + "/");
  const int shared = symlink("/tmp", (root + "/dev/shm").c_str());
  if (errno != EEXIST) check(shared, "link /dev/shm");
  if (!setup.scratchAlias.empty()) {
    const std::string scratch = std::string(kBoxFolder) + "/work";
    check(symlink(scratch.c_str(), (root + setup.scratchAlias).c_str()), "link " + setup.scratchAlias);
  }
  makeReadOnly(root);
  // A little over the limits, so that the watch sees them passed.
  const std::string options = "mode=700,size=" + std::to_string(setup.scratchBytes + kMiB) +
                              ",nr_inodes=" + std::to_string(setup.scratchEntries + 64);
  mountFresh("tmpfs", work, options);
  mountFresh("tmpfs", temporary, options);
  const auto showsAllOfTmp = [](const std::string& path) { return isUnder("/tmp", path); };
  if (std::ranges::none_of(setup.readable, showsAllOfTmp)) coverKeepingEntries(root + "/tmp", temporary);

  check(chdir(root.c_str()), "enter the new root");
  check(syscall(SYS_pivot_root, ".", "."), "change the root");
  check(umount2(".", MNT_DETACH), "leave the old root");
}

}  // namespace

void enterNamespaces(Setup& setup) {
  const std::string user = std::to_string(geteuid());
  const std::string group = std::to_string(getegid());
  check(unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS),
        "create namespaces");
  writeSetting("/proc/self/setgroups", "deny");
  writeSetting("/proc/self/uid_map", "1000 " + user + " 1");
  writeSetting("/proc/self/gid_map", "1000 " + group + " 1");

  if (const pid_t init = check(fork(), "fork"); init != 0) {
    close(STDIN_FILENO);
    waitpid(init, nullptr, 0);
    _exit(0);
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  check(sethostname("judge", 5), "set the host name");
  setup.asksSupervisor = Call::canAnswerChildren();
  buildRoot(setup);
}

}  // namespace judge::sandbox
