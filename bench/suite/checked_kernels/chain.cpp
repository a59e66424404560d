#include "suite/checked_kernels/chain.hpp"

#include "suite/checked_kernels/operands.hpp"
#include "suite/checked_kernels/verify.hpp"

namespace warpwatch::suite {

void Chain::restart(cudaStream_t stream) const {
  kernels::fill_input(kernels::Input::a, ping_, ping_.size(), stream);
  WARPWATCH_CHECK(cudaMemsetAsync(pong_, 0xff, pong_.bytes(), stream));
}

void Chain::verify() const {
  suite::verify(step(steps_).in, ping_.size(), Memory::device,
                kernels::ChainReference(step(0), steps_));
}

void Chain::attach_to(Case& c) const {
  c.reset([this](cudaStream_t stream) { restart(stream); });
  c.check([this] { verify(); });
}

ForkedChains::ForkedChains(std::size_t n, int streams, int steps) : n_(n), sides_(streams) {
  for (int i = 0; i < streams; ++i) {
    chains_.emplace_back(n, steps);
    // So that one stream's output cannot pass for another's.
    for (Chain& chain : chains_) chain.change_argument();
  }
  const Add host = host_operands(Memory::pinned, n * streams);
  input_ = host.a;
  outputs_ = host.c;
}

void ForkedChains::launch(cudaStream_t stream) const {
  const std::size_t bytes = n_ * sizeof(float);
  sides_.fork(stream);
  for (std::size_t i = 0; i < chains_.size(); ++i) {
    const Chain& chain = chains_[i];
    WARPWATCH_CHECK(
        cudaMemcpyAsync(chain.step(0).in, input_, bytes, cudaMemcpyHostToDevice, sides_[i]));
    chain.launch(sides_[i]);
    WARPWATCH_CHECK(cudaMemcpyAsync(outputs_ + i * n_, chain.step(chain.steps()).in, bytes,
                                    cudaMemcpyDeviceToHost, sides_[i]));
  }
  sides_.join(stream);
}

void ForkedChains::verify() const {
  for (std::size_t i = 0; i < chains_.size(); ++i) {
    suite::verify(outputs_ + i * n_, n_, Memory::pinned,
                  kernels::ChainReference(chains_[i].step(0), chains_[i].steps()));
  }
}

}  // namespace warpwatch::suite
