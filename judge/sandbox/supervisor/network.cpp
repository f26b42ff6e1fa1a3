#include "sandbox/supervisor/network.hpp"

#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <string_view>

#include "sandbox/supervisor/supervisor.hpp"

namespace judge::sandbox {

Network::Network() : settings_(open("/proc/sys", O_PATH | O_CLOEXEC)) {}

void Network::renew() const {
  check(unshare(CLONE_NEWNET | CLONE_NEWIPC), "create a network");
  const UniqueFd any(check(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), "open a socket"));
  ifreq loopback{};
  std::string_view("lo").copy(loopback.ifr_name, IFNAMSIZ);
  loopback.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING;
  check(ioctl(any.get(), SIOCSIFFLAGS, &loopback), "start the loopback network");
  // Buffers are not counted as memory, so they stay as small as a Unix socket's, where we may set that.
  constexpr std::string_view kBufferBytes = "4096 131072 262144";
  for (const char* name : {"net/ipv4/tcp_rmem", "net/ipv4/tcp_wmem"}) {
    const UniqueFd setting(openat(settings_.get(), name, O_WRONLY | O_CLOEXEC));
    if (!setting || write(setting.get(), kBufferBytes.data(), kBufferBytes.size()) < 0) break;
  }
}

}  // namespace judge::sandbox
