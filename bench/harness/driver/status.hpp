#pragma once

namespace warpwatch::harness {

enum class Status { ok = 0, failed = 1, bad_input = 2, no_gpu = 3 };

// A failure outranks a missing GPU, which scripts often tolerate.
constexpr Status status_of(bool anything_failed, bool gpu_missing) {
  if (anything_failed) return Status::failed;
  return gpu_missing ? Status::no_gpu : Status::ok;
}

}  // namespace warpwatch::harness
