// Random inputs and expect_near() on the host. gpu/data_test.cpp holds the GPU to the same results.
#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <limits>
#include <random>
#include <set>
#include <warpwatch/random.hpp>

#include "../number_types.hpp"

namespace warpwatch {
namespace {

using Floats = std::vector<float>;

template <class T>
HostArray<T> drawn(std::size_t size, std::uint64_t seed, std::optional<Between> interval = {}) {
  HostArray<T> array(size);
  fill_random(array, seed, interval);
  return array;
}

template <class T>
class EachType : public testing::Test {};
TYPED_TEST_SUITE(EachType, NumberTypes);

TYPED_TEST(EachType, ASeedGivesItsOwnNumbersAtAnySize) {
  const auto numbers = drawn<TypeParam>(1000, 1);
  const auto more = drawn<TypeParam>(1001, 1);
  EXPECT_EQ(complaint(numbers, Elements(more.data(), 1000, Memory::pageable)), "");
  EXPECT_NE(complaint(numbers, drawn<TypeParam>(1000, 2)), "");
}

TYPED_TEST(EachType, FillsItsDefaultIntervalEvenly) {
  using T = TypeParam;
  double low = -1;
  double high = 1;
  if constexpr (std::is_integral_v<T>) {
    low = static_cast<double>(std::numeric_limits<T>::min());
    high = static_cast<double>(std::numeric_limits<T>::max());
  }
  const auto numbers = drawn<T>(100'000, 7);
  std::vector<double> shares(numbers.size());
  for (std::size_t i = 0; i < shares.size(); ++i) {
    shares[i] = (static_cast<double>(numbers.data()[i]) - low) / (high - low);
  }
  const auto [least, most] = std::ranges::minmax(shares);
  EXPECT_TRUE(least >= 0 && least < 0.01 && most > 0.99 && most <= 1) << least << ' ' << most;
  EXPECT_NEAR(std::ranges::fold_left(shares, 0.0, std::plus{}), 50'000, 500);
}

TEST(FillRandom, DrawsBothEndsOfAnIntervalOfWholeNumbers) {
  using Longs = std::set<std::int64_t>;
  EXPECT_EQ(Longs(std::from_range, drawn<std::int64_t>(999, 0, {{-2, 1.5}}).to_host()),
            (Longs{-2, -1, 0, 1}));
}

TEST(FillRandom, RefusesAnIntervalThatItsTypeCannotHold) {
  EXPECT_THROW(drawn<__half>(1, 0, {{0, 1e5}}), std::logic_error);
  EXPECT_THROW(drawn<unsigned>(1, 0, {{-1, 1}}), std::logic_error);
  EXPECT_THROW(drawn<int>(1, 0, {{0.2, 0.8}}), std::logic_error);
  EXPECT_THROW(drawn<float>(1, 0, {{1, 0}}), std::logic_error);
  EXPECT_THROW(drawn<float>(1, 0, {{0, NAN}}), std::logic_error);
}

TEST(ExpectNear, NeverPassesNanOrAnythingForAnInfinity) {
  EXPECT_EQ(complaint(Floats{1, INFINITY}, Floats{1.05F, INFINITY}, 0.1), "");
  EXPECT_NE(complaint(Floats{NAN}, Floats{1}, 1e30), "");
  EXPECT_NE(complaint(Floats{NAN}, Floats{NAN}, 1e30), "");
  EXPECT_NE(complaint(Floats{1}, Floats{INFINITY}, relative_tolerance(0.1)), "");
  EXPECT_NE(complaint(Floats{-INFINITY}, Floats{INFINITY}, relative_tolerance(0.1)), "");
}

TEST(ExpectNear, NamesTheFirstWrongElement) {
  EXPECT_EQ(complaint(std::vector<__half>{1, 2, 3}, Floats{1, 2.2F, 4}, 0.1),
            "element 1 is 2, not 2.2 (2 of 3 are wrong)");
  EXPECT_EQ(complaint(Floats{}, Floats{1}), "the sizes differ: 0, not 1");
}

TEST(ExpectNear, TellsApartLargeIntegers) {
  using Longs = std::vector<std::int64_t>;
  constexpr std::int64_t large = -(std::int64_t{1} << 62);
  EXPECT_EQ(complaint(Longs{large - 1}, Longs{large}),
            "element 0 is -4611686018427387905, not -4611686018427387904 (1 of 1 are wrong)");
  EXPECT_EQ(complaint(Longs{large - 1}, Longs{large}, 1), "");
  EXPECT_EQ(complaint(Longs{-3}, Floats{-3}), "");
}

TEST(ExpectNear, TakesAnyRange) {
  const int numbers[] = {1, 0};
  EXPECT_EQ(complaint(numbers, std::vector<bool>{true, false}), "");
  EXPECT_EQ(complaint(std::deque<long double>{1, 0}, numbers), "");
  EXPECT_NE(complaint(std::deque<short>{1, 1}, numbers), "");
}

TEST(ExpectNear, ReadsAViewWithAStride) {
  struct EveryOther {
    std::array<int, 4> items;
    [[nodiscard]] const int* data() const { return items.data(); }
    [[nodiscard]] std::size_t size() const { return items.size() / 2; }
    const int& operator[](std::size_t i) const { return items.at(2 * i); }
  };
  EXPECT_EQ(complaint(EveryOther{{1, 2, 3, 4}}, std::vector{1, 3}), "");
}

TEST(ExpectNear, FailsJustPastItsToleranceAtAnyScale) {
  std::mt19937 random(13);
  std::uniform_real_distribution<double> between(-1, 1);
  for (int trial = 0; trial < 500; ++trial) {
    const double expected = between(random) * std::exp(50 * between(random));
    const auto tolerance = relative_tolerance(std::abs(between(random)) + 1e-3, trial % 2);
    const double limit = std::copysign(tolerance.absolute + tolerance.relative * std::abs(expected),
                                       between(random));
    EXPECT_EQ(complaint(std::vector{expected + 0.99 * limit}, std::vector{expected}, tolerance),
              "");
    EXPECT_NE(complaint(std::vector{expected + 1.01 * limit}, std::vector{expected}, tolerance),
              "");
  }
}

}  // namespace
}  // namespace warpwatch
