// How much memory and how many cores the machine, and any container around this process, allow.
// /proc and /sys are looked for under `root`, which only tests change.
#pragma once

#include <string>

namespace warpwatch::harness {

// The bytes that this process can still touch without swapping or being killed.
double available_host_bytes(const std::string& root = "");

// The CPU quota, in cores. Infinite if there is none.
double cores_in_quota(const std::string& root = "");

}  // namespace warpwatch::harness
