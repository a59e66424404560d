// One kernel whose work is fixed at build time. Two builds that differ by 3% test `warpwatch diff`.
#include "suite/checked_kernels/operands.hpp"

namespace warpwatch::suite {
namespace {

void add(Case& c) {
  const DeviceOperands device(1 << 20, WORK);
  expect_sum(c, device.add(), Memory::device);
  c.time([&](cudaStream_t stream) { kernels::add_tuned(device.add(), stream); });
}

WARPWATCH("study/slowdown", "Has this kernel become slower?").variant("add", add);

}  // namespace
}  // namespace warpwatch::suite
