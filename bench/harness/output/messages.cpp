#include "output/messages.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

constexpr const char* erase_line = "\r\033[K";

std::size_t total_passes = 0;
std::size_t started_passes = 0;
bool showing = false;

// A failure is ignored: there is nowhere left to report it.
void write_error(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

}  // namespace

void notice(std::string_view message) {
  clear_progress();
  write_error(formatted("warpwatch: {}\n", one_line(message)));
}

void expect_passes(std::size_t total) { total_passes = total; }

void show_next_pass(const std::string& case_name) {
  ++started_passes;
  winsize terminal{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) return;
  const std::string line = formatted("[{}/{}] {}", started_passes, total_passes, case_name);
  // A line that wraps could not be erased.
  write_error(erase_line + line.substr(0, terminal.ws_col > 0 ? terminal.ws_col - 1 : 79));
  showing = true;
}

void clear_progress() {
  if (std::exchange(showing, false)) write_error(erase_line);
}

}  // namespace warpwatch::harness
