// This program, started again as it was started itself. A fork would not do: CUDA does not work in
// the fork of a process that has used it, as a user's main() may have.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>

#include "driver/processes/channel.hpp"

namespace warpwatch::harness {

// It ends with this object, or with this process.
class FreshProcess {
 public:
  FreshProcess() : FreshProcess(make_socket_pair()) {}
  FreshProcess(const FreshProcess&) = delete;
  FreshProcess& operator=(const FreshProcess&) = delete;
  ~FreshProcess() { end(); }

  Channel& channel() { return channel_; }

  // Returns once all its threads stand still, even those that poll for work.
  void pause() const;
  void resume() const;

  // Kills it if it still runs. Returns how it ended, such as "exited with status 3".
  std::string end();

 private:
  explicit FreshProcess(std::pair<Descriptor, Descriptor> sockets);

  Channel channel_;
  pid_t id_ = 0;
};

// In a fresh process, the channel to the one that started it. Call it once.
std::optional<Channel> channel_to_parent();

// In a fresh process. Throws if main() has read input that only the first process could get.
void require_same_input_as_parent();

// Runs the program's static destructors and exit handlers, and then `last_act`. What they print is
// dropped.
[[noreturn]] void leave_fresh_process(const std::function<void()>& last_act = [] {});

}  // namespace warpwatch::harness
