#include "output/messages.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <optional>
#include <utility>

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

constexpr const char* erase_line = "\r\033[K";

bool showing = false;
std::optional<Stopwatch> since_heartbeat;

// A failure is ignored: there is nowhere left to report it.
void write_error(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

}  // namespace

void notice(std::string_view message) {
  clear_progress();
  write_error(formatted("warpwatch: {}\n", one_line(message)));
}

void show_progress(const std::string& line) {
  winsize terminal{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return;
  // A line that wraps could not be erased.
  write_error(erase_line + line.substr(0, terminal.ws_col > 0 ? terminal.ws_col - 1 : 79));
  showing = true;
}

void enable_heartbeat() { since_heartbeat.emplace(); }

void heartbeat() {
  if (!since_heartbeat || since_heartbeat->elapsed() < std::chrono::seconds(1)) return;
  write_error("\n");
  since_heartbeat.emplace();
}

void clear_progress() {
  if (std::exchange(showing, false)) write_error(erase_line);
}

}  // namespace warpwatch::harness
