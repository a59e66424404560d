#include "suite/checked_kernels/verify.hpp"

#include <string>
#include <warpwatch/error.hpp>
#include <warpwatch/host.hpp>

#include "kernels/team.hpp"
#include "suite/checked_kernels/allocation.hpp"

namespace warpwatch::suite {
namespace {

void verify_on_host(const float* actual, std::size_t first, std::size_t n,
                    const detail::AreRight& are_right) {
  for_pieces(n, [&](std::size_t start, std::size_t count) {
    if (are_right(actual + start, first + start, count)) return;
    std::size_t wrong = start;
    while (wrong + 1 < start + count && are_right(actual + wrong, first + wrong, 1)) ++wrong;
    throw WrongAnswer("element " + std::to_string(first + wrong) + " is " +
                      std::to_string(actual[wrong]) + ", which the CPU reference does not give");
  });
}

}  // namespace

void for_pieces(std::size_t n, const std::function<void(std::size_t, std::size_t)>& visit,
                std::size_t piece) {
  const auto threads = std::clamp<std::size_t>(n / (4 * piece), 1, usable_cores());
  kernels::Team(static_cast<int>(threads)).share(n, piece, visit);
}

void poison(float* data, std::size_t n, Memory memory) {
  if (memory == Memory::device) return warpwatch::detail::poison(memory, data, n * sizeof(float));
  constexpr std::size_t piece = 1 << 18;  // smaller ones take less time than starting a thread
  const auto fill = [&](std::size_t first, std::size_t count) {
    warpwatch::detail::poison(memory, data + first, count * sizeof(float));
  };
  for_pieces(n, fill, piece);
}

void detail::verify(float* data, std::size_t n, Memory memory, const AreRight& are_right) {
  if (memory == Memory::device) {
    // Pinning the large one would take longer than a small case does.
    static PinnedArray<float> window(1 << 18);
    if (n > window.size() && window.size() < 1 << 24) {
      window = allocate_for<Memory::pinned>(n, 1 << 24);
    }
    for (std::size_t first = 0; first < n; first += window.size()) {
      const std::size_t count = std::min(window.size(), n - first);
      WARPWATCH_CHECK(cudaMemcpy(window, data + first, count * sizeof(float), cudaMemcpyDefault));
      verify_on_host(window, first, count, are_right);
    }
  } else {
    verify_on_host(data, 0, n, are_right);
  }
  poison(data, n, memory);
}

}  // namespace warpwatch::suite
