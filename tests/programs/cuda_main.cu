// A program whose own main() has used CUDA before it calls run().
#include <unistd.h>

#include <warpwatch/warpwatch.hpp>

namespace {

__global__ void copy_one(const int* from, int* to) { *to = *from; }

}  // namespace

int main(int argc, char** argv) try {
  const warpwatch::DeviceArray<int> made_in_main(std::vector<int>{42});
  warpwatch::Group("main/data", "Does a case find what main() has set up?")
      .variant("copy", [&](warpwatch::Case& c) {
        const warpwatch::DeviceArray<int> copy(1);
        c.check([&] { return copy.to_host().front() == 42; });
        c.counter("process", getpid());
        c.time([&](cudaStream_t stream) { copy_one<<<1, 1, 0, stream>>>(made_in_main, copy); });
      });
  return warpwatch::run(argc, argv);
} catch (const std::exception&) {
  return 3;
}
