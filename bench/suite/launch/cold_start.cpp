#include "suite/launch/cold_start.hpp"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <iostream>
#include <sstream>
#include <vector>
#include <warpwatch/array.hpp>
#include <warpwatch/error.hpp>
#include <warpwatch/gpu.hpp>

#include "kernels/spin/spin.hpp"

namespace warpwatch::suite {
namespace {

Nanoseconds launch_and_wait(std::uint32_t* flag, std::uint32_t value) {
  const Stopwatch stopwatch;
  kernels::spin_then_signal({}, flag, value, nullptr);
  WARPWATCH_CHECK(cudaDeviceSynchronize());
  const Nanoseconds elapsed = stopwatch.elapsed();
  if (*flag != value) throw WrongAnswer("the kernel did not run");
  return elapsed;
}

std::string output_of(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the command holds no text of the user's
  FILE* pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot start a new process");
  std::array<char, 512> text{};
  const std::size_t size = std::fread(text.data(), 1, text.size(), pipe);
  std::string output(text.data(), size);
  if (pclose(pipe) != 0) throw std::runtime_error("the new process failed: " + output);
  return output;
}

ColdStart measure_cold_start(int device) {
  if (device_attribute(cudaDevAttrComputeMode, device) != cudaComputeModeDefault) {
    throw Unsupported("the GPU admits one process at a time");
  }
  std::istringstream output(output_of("exec /proc/" + std::to_string(getpid()) + "/exe " +
                                      std::string(cold_start_flag) + ' ' + std::to_string(device)));
  const auto read = [&] {
    double nanoseconds = 0;
    if (!(output >> nanoseconds)) throw std::runtime_error("the new process printed no times");
    return Nanoseconds(nanoseconds);
  };
  return {read(), read(), read()};
}

}  // namespace

ColdStart cold_start(std::size_t index, int device) {
  static std::vector<ColdStart> measured;
  while (measured.size() <= index) measured.push_back(measure_cold_start(device));
  return measured[index];
}

int print_cold_start(const char* device) {
  try {
    const int ordinal = std::stoi(device);
    const Stopwatch stopwatch;
    WARPWATCH_CHECK(cudaSetDevice(ordinal));  // creates the context, from CUDA 12 on
    const Nanoseconds context = stopwatch.elapsed();
    const PinnedArray<std::uint32_t> flag(1);
    const Nanoseconds first = launch_and_wait(flag, 1);
    const Nanoseconds second = launch_and_wait(flag, 2);
    std::cout << std::fixed << context.count() << ' ' << first.count() << ' ' << second.count()
              << std::flush;
    return 0;
  } catch (const std::exception& error) {
    std::cout << error.what() << std::flush;
    return 1;
  }
}

}  // namespace warpwatch::suite
