// What only a new process can measure.
#pragma once

#include <cstddef>
#include <string_view>
#include <warpwatch/time.hpp>

namespace warpwatch::suite {

// The suite's main() hands this flag's value to print_cold_start().
constexpr std::string_view cold_start_flag = "--cold-start-of-device";

struct ColdStart {
  Nanoseconds context;
  Nanoseconds first_launch;
  Nanoseconds second_launch;
};

// The figures of new process number `index`. The first call for an index starts that process.
ColdStart cold_start(std::size_t index, int device);

// In the new process. Returns its exit status.
int print_cold_start(const char* device);

}  // namespace warpwatch::suite
