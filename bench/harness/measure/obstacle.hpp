#pragma once

namespace warpwatch::harness {

// What keeps a body off the device clock.
enum class Obstacle {
  none,
  tool_attached,
  launches_block,
  waits,
  waits_elsewhere,
  default_stream,
  not_capturable,
  host_function,
  host_copy,
  too_short,
};

// The cause as a mark gives it. It has no comma, because commas separate a label's marks.
constexpr const char* describe(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::none:
      break;
    case Obstacle::tool_attached:
      return "a profiler or sanitizer is attached";
    case Obstacle::launches_block:
      return "launches block the host (unset CUDA_LAUNCH_BLOCKING)";
    case Obstacle::waits:
      return "the body waits for the GPU or overfills its queue";
    case Obstacle::waits_elsewhere:
      return "the body waits for work on another stream";
    case Obstacle::default_stream:
      return "the body uses the default stream (pass it the given one)";
    case Obstacle::not_capturable:
      return "the body cannot be stream-captured";
    case Obstacle::host_function:
      return "the body queues a host function";
    case Obstacle::host_copy:
      return "the body copies to or from the host";
    case Obstacle::too_short:
      return "the work is shorter than any kernel";
  }
  return "";
}

}  // namespace warpwatch::harness
