// One end of a socket that carries whole messages between two processes.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <warpwatch/time.hpp>

#include "driver/processes/wire.hpp"

namespace warpwatch::harness {

// Owns a file descriptor, and keeps it from the programs that this one starts.
class Descriptor {
 public:
  // Throws if `number` is not open.
  explicit Descriptor(int number);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

std::pair<Descriptor, Descriptor> make_socket_pair();

struct TimedOut {};

class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  // If the other end is gone, the next receive() says so.
  template <class Message>
  void send(const Message& message) {
    std::string bytes;
    wire::write(bytes, message);
    send_bytes(bytes);
  }

  // The other end then finds this one gone, even if some other process has inherited the socket.
  void stop_sending() const;

  // Empty once the other end is gone. Throws TimedOut, or Interrupted.
  template <class Message>
  std::optional<Message> receive(Nanoseconds timeout = Nanoseconds::max()) {
    const std::optional<std::string> bytes = receive_bytes(timeout);
    if (!bytes) return {};
    std::string_view rest = *bytes;
    return wire::read<Message>(rest);
  }

 private:
  void send_bytes(const std::string& bytes);
  std::optional<std::string> receive_bytes(Nanoseconds timeout);
  bool receive_more(Nanoseconds timeout);

  Descriptor socket_;
  std::string received_;
};

}  // namespace warpwatch::harness
