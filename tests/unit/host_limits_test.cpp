#include "cuda/host_limits.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <locale>
#include <warpwatch/array.hpp>
#include <warpwatch/error.hpp>

namespace warpwatch::harness {
namespace {

class HostMemory : public testing::Test {
 protected:
  void SetUp() override { write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 4000 kB\n"); }
  void TearDown() override { std::filesystem::remove_all(root); }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }

  std::filesystem::path root = testing::TempDir() + "/host-memory-" + std::to_string(getpid());
};

TEST_F(HostMemory, IsWhatTheMachineHasLeft) { EXPECT_EQ(available_host_bytes(root), 4000 * 1024); }

TEST_F(HostMemory, IsBoundByAnAncestorControlGroup) {
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "1000\n");
  write("sys/fs/cgroup/job/memory.current", "700\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 500\ninactive_file 200\n");
  EXPECT_EQ(available_host_bytes(root), 500);
}

TEST_F(HostMemory, IsBoundByAnOldControlGroup) {
  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/box\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
  write("sys/fs/cgroup/memory/memory.usage_in_bytes", "100\n");
  EXPECT_EQ(available_host_bytes(root), 900);
}

using CpuQuota = HostMemory;

TEST_F(CpuQuota, IsInfiniteWithNoLimit) {
  EXPECT_TRUE(std::isinf(cores_in_quota(root)));
  write("proc/self/cgroup", "0::/\n");
  write("sys/fs/cgroup/cpu.max", "max 100000\n");
  EXPECT_TRUE(std::isinf(cores_in_quota(root)));
}

TEST_F(CpuQuota, IsTheLeastOfNestedControlGroups) {
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  write("sys/fs/cgroup/job/cpu.max", "450000 100000\n");
  write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  EXPECT_EQ(cores_in_quota(root), 4.5);
}

TEST_F(CpuQuota, IsReadFromAnOldControlGroup) {
  write("proc/self/cgroup", "6:cpuset:/other\n5:cpu,cpuacct:/box\n");
  for (const auto& [group, quota] : {std::pair{"box", "50000"}, {"other", "1000"}, {".", "-1"}}) {
    write(std::string("sys/fs/cgroup/cpu/") + group + "/cpu.cfs_quota_us", quota);
    write(std::string("sys/fs/cgroup/cpu/") + group + "/cpu.cfs_period_us", "100000\n");
  }
  EXPECT_EQ(cores_in_quota(root), 0.5);
}

TEST_F(CpuQuota, IsReadInALocaleThatGroupsDigitsBySpaces) {
  struct Spaces : std::numpunct<char> {
   protected:
    char do_thousands_sep() const override { return ' '; }
    std::string do_grouping() const override { return "\3"; }
  };
  write("proc/self/cgroup", "0::/\n");
  write("sys/fs/cgroup/cpu.max", "450000 100000\n");
  const std::locale before = std::locale::global({std::locale::classic(), new Spaces});
  EXPECT_EQ(cores_in_quota(root), 4.5);
  EXPECT_EQ(available_host_bytes(root), 4000 * 1024);
  std::locale::global(before);
}

TEST_F(HostMemory, AnArrayPastItIsRefused) {
  EXPECT_THROW(HostArray<char>(static_cast<std::size_t>(available_host_bytes())), OutOfMemory);
  EXPECT_THROW(HostArray<double>(std::size_t{1} << 62), OutOfMemory);
}

}  // namespace
}  // namespace warpwatch::harness
