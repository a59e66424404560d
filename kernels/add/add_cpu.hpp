#pragma once

#include "kernels/add/add.hpp"

namespace warpwatch::kernels {

class Team;

void add_serial(const Add& add);

void add_parallel(const Add& add, Team& team);

// All cores, unless waking them would cost more than the work.
int cpu_threads_for(const Add& add);

// What an add of the standard inputs gives, from element `first` on. It shares no code with the
// adds that it checks.
void add_reference(float* sum, std::size_t first, std::size_t count, int work);

// memcpy, with stores that go around the cache.
void copy_streaming(float* to, const float* from, std::size_t n);

}  // namespace warpwatch::kernels
