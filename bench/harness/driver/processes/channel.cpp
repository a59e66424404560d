#include "driver/processes/channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "driver/interruption.hpp"
#include "output/messages.hpp"

namespace warpwatch::harness {

Descriptor::Descriptor(int number) : number_(number) {
  if (fcntl(number, F_SETFD, FD_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot use a file descriptor");
  }
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::pair<Descriptor, Descriptor> make_socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a socket");
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void Channel::stop_sending() const { shutdown(socket_.number(), SHUT_WR); }

void Channel::send_bytes(const std::string& bytes) {
  std::string frame;
  wire::write(frame, bytes.size());
  frame += bytes;
  for (std::string_view rest = frame; !rest.empty();) {
    const ssize_t sent = ::send(socket_.number(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) rest.remove_prefix(sent);
  }
}

// Returns false once the other end is gone. It counts slices, and not the time on a clock, so that
// the time that the run spends suspended by Ctrl-Z does not end in a time-out.
bool Channel::receive_more(Nanoseconds timeout) {
  constexpr std::chrono::milliseconds slice(100);
  for (Nanoseconds waited{}; waited < timeout; waited += slice) {
    throw_if_interrupted();
    heartbeat();
    pollfd socket{socket_.number(), POLLIN, 0};
    if (poll(&socket, 1, slice.count()) <= 0) continue;
    std::array<char, 4096> buffer{};
    const ssize_t size = read(socket_.number(), buffer.data(), buffer.size());
    if (size > 0) received_.append(buffer.data(), size);
    return size > 0 || (size < 0 && errno == EINTR);
  }
  throw TimedOut{};
}

std::optional<std::string> Channel::receive_bytes(Nanoseconds timeout) {
  const auto take = [&](std::size_t size) -> std::optional<std::string> {
    while (received_.size() < size) {
      if (!receive_more(timeout)) return {};
    }
    std::string front = received_.substr(0, size);
    received_.erase(0, size);
    return front;
  };
  const std::optional<std::string> header = take(sizeof(std::size_t));
  if (!header) return {};
  std::string_view size = *header;
  return take(wire::read<std::size_t>(size));
}

}  // namespace warpwatch::harness
