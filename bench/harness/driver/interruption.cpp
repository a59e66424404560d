#include "driver/interruption.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "cases/case_state.hpp"

namespace warpwatch::harness {
namespace {

constexpr unsigned grace_seconds = 3;

std::atomic<int> received{0};
std::atomic<bool> watching{false};
std::string farewell;

void say_farewell() {
  if (!watching.exchange(false)) return;
  [[maybe_unused]] const auto written = write(STDERR_FILENO, farewell.data(), farewell.size());
}

void die_by(int signal) {
  say_farewell();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

// The run gets `grace_seconds` to stop by itself. A second signal ends it at once.
void request_stop(int signal) {
  if (received.exchange(signal) != 0) die_by(signal);
  static_cast<void>(std::signal(SIGALRM, [](int) { die_by(received); }));
  alarm(grace_seconds);
}

// Respects nohup, and any handler that the program has set.
void handle_if_default(int signal, void (*handler)(int)) {
  struct sigaction current{};
  sigaction(signal, nullptr, &current);
  if (current.sa_handler == SIG_DFL) static_cast<void>(std::signal(signal, handler));
}

}  // namespace

void watch_for_interruption(const std::string& last_words) {
  farewell = "warpwatch: " + last_words + '\n';
  watching = true;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) handle_if_default(signal, request_stop);
  for (const int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPIPE}) {
    handle_if_default(signal, die_by);
  }
  // A write past `ulimit -f` then fails as on a full disk, and does not end the process.
  handle_if_default(SIGXFSZ, [](int) {});
  static_cast<void>(std::atexit(say_farewell));
}

void throw_if_interrupted() {
  if (received != 0) throw Interrupted{};
}

void stop_watching() {
  watching = false;
  if (received != 0) die_by(received);
}

}  // namespace warpwatch::harness
