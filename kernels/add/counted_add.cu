#include "kernels/add/add_element.cuh"
#include "kernels/add/counted_add.hpp"
#include "kernels/grid.cuh"

namespace warpwatch::kernels {
namespace {

__global__ void choose(std::size_t n, std::size_t* count) { *count = chosen_count(n); }

__global__ void add_below_count(Add add, const std::size_t* count) {
  if (thread_index() < *count) add_element(add, thread_index());
}

}  // namespace

void choose_count(std::size_t n, std::size_t* count, cudaStream_t stream) {
  choose<<<1, 1, 0, stream>>>(n, count);
  check_launch();
}

void add_counted(const Add& add, const std::size_t* count, cudaStream_t stream) {
  add_below_count<<<blocks_for(add.n), default_block, 0, stream>>>(add, count);
  check_launch();
}

}  // namespace warpwatch::kernels
