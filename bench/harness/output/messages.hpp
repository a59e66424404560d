// What the program says on standard error.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace warpwatch::harness {

// One line.
void notice(std::string_view message);

// On a terminal, one line shows which pass is running.
void expect_passes(std::size_t total);
void show_next_pass(const std::string& case_name);

// Call before printing anything but a notice.
void clear_progress();

}  // namespace warpwatch::harness
