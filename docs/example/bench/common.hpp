#pragma once

#include <warpwatch/warpwatch.hpp>

using warpwatch::Case;
using Floats = warpwatch::Types<float, __half, __nv_bfloat16>;

// The row kernels load up to 8 numbers at once.
inline bool is_whole_packs(const warpwatch::Combination& at) { return at.axis("cols") % 8 == 0; }
