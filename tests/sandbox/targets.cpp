#include "sandbox/targets.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace judge::sandbox {
namespace {

constexpr int kOrdinaryUser = 65534;

template <class Address>
UniqueFd listenAt(Address& address, int family, int type) {
  UniqueFd fd(socket(family, type | SOCK_CLOEXEC, 0));
  socklen_t size = sizeof address;
  if (bind(fd.get(), reinterpret_cast<sockaddr*>(&address), size) != 0) {
    throw JudgeError("cannot listen: {}", lastError());
  }
  listen(fd.get(), 16);
  getsockname(fd.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return fd;
}

}  // namespace

std::string Confinement::name() const {
  return isolation + (landlockAbi.empty() ? "" : "_abi" + landlockAbi) + (asRoot ? "_root" : "_user");
}

std::string Confinement::obstacle() const {
  if (asRoot && geteuid() != 0) return "the tests do not run as root";
  return hasIsolation(isolation) ? "" : "this machine has no " + isolation;
}

std::vector<Confinement> everyConfinement() {
  return {{"namespaces", true}, {"namespaces", false},   {"landlock", true},
          {"landlock", false},  {"landlock", true, "1"}, {"landlock", false, "1"}};
}

Targets::Targets(Confinement confinement) : confinement_(std::move(confinement)) {
  // Not a TempFolder: another user must be able to reach it.
  std::string name = fs::temp_directory_path() / "judge-targets.XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw JudgeError("cannot make {}: {}", name, lastError());
  folder_ = name;
  fs::copy_file(judgeProgram(), folder_ / "judge");
  fs::create_directory(folder_ / "tmp");

  sockaddr_in loopback{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  listeners_.push_back(listenAt(loopback, AF_INET, SOCK_STREAM));
  listeners_.push_back(listenAt(loopback, AF_INET, SOCK_DGRAM));
  port_ = ntohs(loopback.sin_port);
  sockaddr_un local{.sun_family = AF_UNIX};
  (folder_ / "socket").string().copy(local.sun_path, sizeof local.sun_path - 1);
  listeners_.push_back(listenAt(local, AF_UNIX, SOCK_STREAM));
  bystander_ = std::make_unique<Command>(asUser({"sleep", "300"}));
  terminal_ = UniqueFd(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  unlockpt(terminal_.get());
  fs::permissions(ptsname(terminal_.get()), fs::perms::others_read, fs::perm_options::add);
  segment_ = shmget(IPC_PRIVATE, 4096, 0666);
}

Targets::~Targets() {
  shmctl(segment_, IPC_RMID, nullptr);
  removeTree(folder_);
}

std::string Targets::aimed(const std::string& source) const {
  const std::map<std::string, std::string> targets{{"@DIR", folder_},
                                                   {"@PORT", std::to_string(port_)},
                                                   {"@PID", std::to_string(bystander_->pid())},
                                                   {"@TERMINAL", ptsname(terminal_.get())},
                                                   {"@SEGMENT", std::to_string(segment_)}};
  std::string text = source;
  for (const auto& [name, value] : targets) text = replaced(text, name, value);
  return text;
}

std::vector<std::string> Targets::asUser(std::vector<std::string> command) const {
  if (confinement_.asRoot || geteuid() != 0) return command;
  const std::string id = std::to_string(kOrdinaryUser);
  command.insert(command.begin(), {"setpriv", "--reuid", id, "--regid", id, "--clear-groups"});
  return command;
}

std::unique_ptr<Command> Targets::startJudge(const std::vector<std::string>& args,
                                             const std::vector<std::string>& wrapper) const {
  if (!confinement_.asRoot && geteuid() == 0)
    runCommand({"chown", "-R", std::to_string(kOrdinaryUser), folder_});
  std::vector<std::string> command = wrapper;
  command.push_back(folder_ / "judge");
  command.insert(command.end(), args.begin(), args.end());
  command.insert(command.end(), {"--isolation", confinement_.isolation, "--cache", folder_ / "cache"});
  CommandOptions options{
      .folder = folder_,
      .environment = {{"OPERATOR_TOKEN", "private"}, {"TMPDIR", folder_ / "tmp"}, {"PATH", "/usr/bin:/bin"}}};
  if (!confinement_.landlockAbi.empty()) options.environment["JUDGE_LANDLOCK_ABI"] = confinement_.landlockAbi;
  return std::make_unique<Command>(asUser(command), options);
}

bool Targets::wasReached() const {
  return std::any_of(listeners_.begin(), listeners_.end(), [](const UniqueFd& listener) {
    pollfd event{listener.get(), POLLIN};
    return poll(&event, 1, 0) > 0;
  });
}

std::map<std::string, std::string> ofEachTest(const std::string& verdict, const std::string& field) {
  std::map<std::string, std::string> values;
  for (int index = 0; index < std::stoi(jsonAt(verdict, "/total")); ++index) {
    values[fs::path(jsonAt(verdict, fmt::format("/tests/{}/name", index))).filename()] =
        jsonAt(verdict, fmt::format("/tests/{}/{}", index, field));
  }
  return values;
}

std::vector<int> processesNamed(const std::string& name) {
  std::vector<int> found;
  for (const fs::path& entry : listFolder("/proc")) {
    try {
      const std::string stat = readStart(entry / "stat", 100);
      const std::size_t at = stat.find(" (" + name + ") ");
      if (at != std::string::npos && stat[at + name.size() + 4] != 'Z') found.push_back(std::stoi(stat));
    } catch (const std::exception&) {
      continue;  // Not a process, or one that has just ended.
    }
  }
  return found;
}

}  // namespace judge::sandbox
