#include <cmath>
#include <warpwatch/random.hpp>

#include "../number_types.hpp"

namespace warpwatch {
namespace {

// Several windows' worth, and no multiple of a block.
constexpr std::size_t size = (3 << 20) + 77;

template <class T>
void set(const DeviceArray<T>& array, std::size_t index, T value) {
  WARPWATCH_CHECK(cudaMemcpy(array.data() + index, &value, sizeof value, cudaMemcpyDefault));
}

template <class T>
class EachTypeOnGpu : public testing::Test {};
TYPED_TEST_SUITE(EachTypeOnGpu, NumberTypes);

TYPED_TEST(EachTypeOnGpu, DrawsWhatTheHostDraws) {
  const DeviceArray<TypeParam> on_gpu(size);
  const HostArray<TypeParam> on_host(size);
  const PinnedArray<TypeParam> copied(size);
  fill_random(on_gpu, 5);
  fill_random(on_host, 5);
  WARPWATCH_CHECK(cudaMemcpy(copied, on_gpu, on_gpu.bytes(), cudaMemcpyDefault));
  EXPECT_EQ(complaint(copied, on_host), "");
  EXPECT_EQ(complaint(on_gpu, on_host), "");

  fill_random(on_host, 6);
  EXPECT_NE(complaint(on_gpu, on_host), "");
  EXPECT_EQ(complaint(on_gpu, on_host), complaint(copied, on_host));
}

TEST(ExpectNearOnGpu, FindsTheFirstWrongElementWhereverTheOtherSideIs) {
  const DeviceArray<__half> actual(size);
  const DeviceArray<float> on_gpu(size);
  const HostArray<float> on_host(size);
  set(actual, size - 1, __half(2.0F));
  set(actual, size - 9, __half(0.5F));
  const std::string expected = "element 3145796 is 0.5, not 0 (2 of 3145805 are wrong)";
  EXPECT_EQ(complaint(actual, on_gpu), expected);
  EXPECT_EQ(complaint(actual, on_host), expected);
  EXPECT_EQ(complaint(on_host, actual, 2), "");
  EXPECT_EQ(complaint(DeviceArray<int>(), std::vector<int>()), "");
}

TEST(ExpectNearOnGpu, NeverPassesNan) {
  const DeviceArray<float> numbers(std::vector<float>{1, INFINITY, NAN});
  EXPECT_EQ(complaint(numbers, numbers, 1e30), "element 2 is nan, not nan (1 of 3 are wrong)");
}

TEST(ExpectNearOnGpu, CountsPastFourBillion) try {
  const DeviceArray<std::uint8_t> bytes((std::size_t{1} << 32) + 3);
  fill_random(bytes, 1, {{4, 4}});
  set<std::uint8_t>(bytes, bytes.size() - 1, 9);
  const std::size_t fewer = bytes.size() - 1;
  EXPECT_EQ(complaint(Elements(bytes.data() + 1, fewer), Elements(bytes.data(), fewer)),
            "element 4294967297 is 9, not 4 (1 of 4294967298 are wrong)");
} catch (const OutOfMemory& error) {
  GTEST_SKIP() << error.what();
}

}  // namespace
}  // namespace warpwatch
