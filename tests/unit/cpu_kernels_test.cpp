#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>

#include "kernels/add/add_cpu.hpp"
#include "kernels/chain/chain.hpp"
#include "kernels/team.hpp"
#include "suite/checked_kernels/operands.hpp"
#include "suite/checked_kernels/verify.hpp"

namespace warpwatch::suite {
namespace {

using kernels::Input;
using kernels::input_at;

float by_definition(std::size_t i, int work) {
  float x = input_at(Input::a, i) + input_at(Input::b, i);
  for (int step = 1; step < work; ++step) x = std::fma(x, 0.9999F, input_at(Input::b, i));
  return x;
}

TEST(CpuAdd, TheReferenceFollowsTheDefinition) {
  for (const int work : {1, 2, 100}) {
    const float* sum = reference_sum(3001, work);
    for (std::size_t i = 0; i < 3001; ++i) ASSERT_EQ(sum[i], by_definition(i, work));
  }
}

TEST(CpuAdd, BothBaselinesAreRightAtAnySizeAndOffset) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    // The last two outgrow any cache, and so store around it.
    const std::size_t n = trial < 98 ? 1 + random() % (2U << random() % 17) : 40'000'003;
    const int work = trial < 98 ? 1 + static_cast<int>(random() % 9) : 2;
    const std::size_t first = random() % 5;
    const Add whole = host_operands(Memory::pageable, first + n + 1, work);
    if (trial % 2 == 0) {
      kernels::add_serial(whole.slice(first, n));
    } else {
      kernels::Team team(1 + trial % 5);
      kernels::add_parallel(whole.slice(first, n), team);
    }
    const float* sum = reference_sum(whole.n, work);
    EXPECT_NO_THROW(verify(whole.c, whole.n, Memory::pageable, [&](std::size_t i) {
      return i >= first && i < first + n ? sum[i] : poison_value;
    })) << n;
  }
}

TEST(CpuAdd, AStreamingCopyIsACopy) {
  const Add host = host_operands(Memory::pageable, 1000);
  kernels::copy_streaming(host.c + 3, host.a, 901);
  EXPECT_TRUE(std::equal(host.a, host.a + 901, host.c + 3));
  EXPECT_TRUE(std::isnan(host.c[2]) && std::isnan(host.c[904]));
}

TEST(Team, RunsEachPartOnceARoundEvenWithMoreThreadsThanCores) {
  kernels::Team team(2 * usable_cores() + 1);
  std::vector<int> runs(team.size());
  for (int round = 0; round < 2000; ++round) team.run([&](int part) { ++runs[part]; });
  EXPECT_EQ(runs, std::vector<int>(team.size(), 2000));
}

TEST(Team, StartsOnSeparateCoresAndBindsNoThread) {
  if (usable_cores() < 2) GTEST_SKIP() << "needs two cores";
  const auto allowed_cores = [] {
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof allowed, &allowed);
    return CPU_COUNT(&allowed);
  };
  const int cores = allowed_cores();
  int apart = 0;
  for (int trial = 0; trial < 40; ++trial) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));  // invites Linux to use one core
    kernels::Team team(2);
    std::array<int, 2> core_of{};
    std::atomic<int> arrived = 0;
    team.run([&](int part) {
      core_of.at(part) = sched_getcpu();
      for (++arrived; arrived < 2;) std::this_thread::yield();
      EXPECT_EQ(allowed_cores(), cores);
    });
    apart += static_cast<int>(core_of[0] != core_of[1]);
  }
  EXPECT_GT(apart, 20);  // other programs can drive them together
}

TEST(Team, PassesOnWhatAPartThrowsAndGoesOn) {
  kernels::Team team(3);
  const auto last_throws = [](int part) {
    if (part == 2) throw WrongAnswer("from a part");
  };
  EXPECT_THROW(team.run(last_throws), WrongAnswer);
  EXPECT_NO_THROW(team.run([](int) {}));
}

TEST(Verify, FindsOneWrongElementAndNeverPassesTwiceOnOneRun) {
  std::vector<float> data(1'000'000, 1);
  const auto check = [&] {
    verify(data.data(), data.size(), Memory::pageable, [](std::size_t) { return 1.0F; });
  };
  data.back() = NAN;
  EXPECT_THROW(check(), WrongAnswer);
  data.back() = 1;
  EXPECT_NO_THROW(check());
  EXPECT_THROW(check(), WrongAnswer);
}

TEST(Verify, NamesTheWrongElementWhereverItIs) {
  for (const std::size_t wrong : {0, 1, 65'535, 65'536, 700'001, 999'999}) {
    std::vector<float> data(1'000'000);
    data[wrong] = -0.0F;  // equal to the reference, but not bit for bit
    try {
      verify(data.data(), data.size(), Memory::pageable, [](std::size_t) { return 0.0F; });
      ADD_FAILURE() << wrong;
    } catch (const WrongAnswer& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with("element " + std::to_string(wrong) + " is"))
          << error.what();
    }
  }
}

TEST(ChainReference, MatchesTakingEveryStep) {
  for (const std::size_t n : {1, 2, 3, 64, 1001}) {
    std::vector<float> values(n);
    for (std::size_t i = 0; i < n; ++i) values[i] = input_at(Input::a, i);
    const kernels::Step step{nullptr, nullptr, n, 7};
    for (int steps = 1; steps < 20; ++steps) {
      const std::vector<float> before = values;
      const kernels::ChainReference reference(step, steps);
      for (std::size_t i = 0; i < n; ++i) {
        const std::uint32_t bits = kernels::to_bits(before[(i + step.shift()) % n]);
        values[i] = kernels::from_bits(bits * kernels::Step::multiplier + 7);
        ASSERT_EQ(reference(i), values[i]);
      }
    }
  }
}

}  // namespace
}  // namespace warpwatch::suite
