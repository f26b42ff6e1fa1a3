#pragma once

#include <sys/socket.h>

#include <array>
#include <optional>
#include <vector>

#include "base/record.hpp"
#include "base/unique_fd.hpp"

namespace judge::sandbox {

/// Records, each with up to three file descriptors, over a Unix stream socket.
class Channel {
 public:
  explicit Channel(UniqueFd socket) : socket_(std::move(socket)) {}

  int fd() const { return socket_.get(); }
  void close() { socket_.reset(); }

  /// False if the other side is gone.
  template <class Value>
  bool send(const Value& value, const std::vector<int>& fds = {}) {
    std::string bytes = toRecord(toRecord(value));
    iovec part{bytes.data(), bytes.size()};
    Control control{};
    msghdr message{.msg_iov = &part, .msg_iovlen = 1};
    if (!fds.empty()) {
      message.msg_control = &control;
      message.msg_controllen = CMSG_SPACE(fds.size() * sizeof(int));
      control.header = {CMSG_LEN(fds.size() * sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
      std::memcpy(CMSG_DATA(&control.header), fds.data(), fds.size() * sizeof(int));
    }
    while (part.iov_len > 0) {
      const ssize_t sent = sendmsg(fd(), &message, MSG_NOSIGNAL);
      if (sent < 0) return false;
      part = {static_cast<char*>(part.iov_base) + sent, part.iov_len - sent};
      message.msg_controllen = 0;
    }
    return true;
  }

  /// Nothing if the other side is gone, or its record is over `mostBytes`.
  template <class Value>
  std::optional<Value> receive(std::vector<UniqueFd>& fds, std::size_t mostBytes = std::string::npos) {
    std::size_t size = 0;
    iovec part{&size, sizeof size};
    Control control{};
    msghdr message{
        .msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    const ssize_t got = recvmsg(fd(), &message, MSG_WAITALL | MSG_CMSG_CLOEXEC);
    const bool hasFds = control.header.cmsg_level == SOL_SOCKET && control.header.cmsg_type == SCM_RIGHTS;
    for (std::size_t at = 0; hasFds && CMSG_LEN(at) < control.header.cmsg_len; at += sizeof(int)) {
      int received = -1;
      std::memcpy(&received, CMSG_DATA(&control.header) + at, sizeof received);
      fds.emplace_back(received);
    }
    if (got != sizeof size || size > mostBytes) return std::nullopt;
    std::string bytes(size, '\0');
    for (std::size_t filled = 0; filled < size;) {
      const ssize_t count = recv(fd(), bytes.data() + filled, size - filled, 0);
      if (count <= 0) return std::nullopt;
      filled += count;
    }
    return fromRecord<Value>(bytes);
  }

 private:
  union Control {
    std::array<char, CMSG_SPACE(3 * sizeof(int))> space;
    cmsghdr header;
  };

  UniqueFd socket_;
};

}  // namespace judge::sandbox
