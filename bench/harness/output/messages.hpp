// What the program says on standard error.
#pragma once

#include <string>
#include <string_view>

namespace warpwatch::harness {

// One line.
void notice(std::string_view message);

// On a terminal, one line shows what is running.
void show_progress(const std::string& line);

// For a program that watches this one: once enabled, heartbeat() writes an empty line, at most once
// a second.
void enable_heartbeat();
void heartbeat();

// Call before printing anything but a notice.
void clear_progress();

}  // namespace warpwatch::harness
