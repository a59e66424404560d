#pragma once

namespace warpwatch {

// How many cores this process can keep busy, given `taskset` and any container's CPU quota.
int usable_cores();

}  // namespace warpwatch
