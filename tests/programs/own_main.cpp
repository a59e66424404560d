// A program that registers its groups in its own main(), under names that could be misread.
#include <warpwatch/warpwatch.hpp>

namespace {

using namespace std::chrono_literals;

// Only its second pass is noisy.
void unsteady_once(warpwatch::Case& c) {
  static int passes = 0;
  const warpwatch::Nanoseconds step = ++passes == 2 ? 1ms : 0ms;
  warpwatch::Nanoseconds time = 1ms;
  c.time_reported(5, [&] { return time += step; });
}

// Stands for a large reference result that a check has captured.
struct CountsCopies {
  static inline int copies = 0;
  CountsCopies() = default;
  CountsCopies(const CountsCopies&) { ++copies; }
};

void counts_copies(warpwatch::Case& c) {
  c.reset([captured = CountsCopies()](cudaStream_t) {});
  c.check([captured = CountsCopies()] {});
  CountsCopies::copies = 0;
  c.time([](cudaStream_t) {});
  c.counter("copies", CountsCopies::copies);
}

}  // namespace

int main(int argc, char** argv) {
  for (const std::string side : {"128", "256"}) {
    warpwatch::Group("gemm/" + side, "How fast is a \"GEMM\" of {" + side + "}?")
        .axis("batch", {1, 2})
        .cpu_variant("dtype:16",
                     [](warpwatch::Case& c) { c.time_reported(5, [] { return 1ms; }); });
  }
  warpwatch::Group("marks", "Which pass is marked?").cpu_variant("a, b", unsteady_once);
  warpwatch::Group("captures", "What does time() copy?").cpu_variant("any", counts_copies);
  return warpwatch::run(argc, argv);
}
