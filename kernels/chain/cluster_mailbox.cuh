// Words passed between the blocks of a cluster (sm_90). The receiver counts the bytes that arrive,
// so the sender needs no memory fence, which would cost more than the barrier and the store
// together.
#pragma once

#include <cstdint>

#if __CUDA_ARCH__ >= 900

namespace warpwatch::kernels {

// Addresses in another block's shared memory.
struct RemoteSlot {
  unsigned word;
  unsigned counter;

  // `offset` bytes further on lies the same slot of another mailbox.
  __device__ void send(std::uint32_t value, unsigned offset) const {
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], %1, [%2];" ::"r"(
            word + offset),
        "r"(value), "r"(counter + offset)
        : "memory");
  }
};

template <unsigned size>
struct Mailbox {
  std::uint32_t words[size];
  std::uint64_t counter;

  // Once, and then a cluster-wide barrier, before anything is sent.
  __device__ void open() {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(address_of(&counter)) : "memory");
  }

  __device__ RemoteSlot slot_in_block(unsigned index, unsigned block) const {
    return {in_block(words + index, block), in_block(&counter, block)};
  }

  // By one thread, once for each delivery.
  __device__ void expect(unsigned count) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address_of(&counter)),
        "r"(count * 4)
        : "memory");
  }

  // Returns when all the words of that delivery, counted from 0, can be read.
  __device__ void wait(unsigned delivery) {
    for (unsigned arrived = 0; arrived == 0;) {
      asm volatile(
          "{ .reg .pred done; mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 done, [%1], "
          "%2; selp.u32 %0, 1, 0, done; }"
          : "=r"(arrived)
          : "r"(address_of(&counter)), "r"(delivery % 2)
          : "memory");
    }
  }

 private:
  __device__ static unsigned address_of(const void* shared) {
    return static_cast<unsigned>(__cvta_generic_to_shared(shared));
  }

  __device__ static unsigned in_block(const void* shared, unsigned block) {
    unsigned address = 0;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(address)
        : "r"(address_of(shared)), "r"(block));
    return address;
  }
};

// Keeps the blocks in step, so that none sends to a mailbox that is still being read.
__device__ inline void cluster_barrier_without_fence() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

}  // namespace warpwatch::kernels

#endif
