#include "cuda/host_limits.hpp"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <locale>
#include <optional>
#include <thread>
#include <vector>
#include <warpwatch/host.hpp>

namespace warpwatch::harness {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

// The program's locale may group digits by spaces, and would then read two numbers as one.
std::ifstream open_classic(const std::string& path) {
  std::ifstream file;
  file.imbue(std::locale::classic());
  file.open(path);
  return file;
}

// The number after `key`, or with no key the file's first word. "max" is no number.
std::optional<double> read_number(const std::string& path, const std::string& key = "") {
  std::ifstream file = open_classic(path);
  for (std::string word; word != key && file >> word;) {
  }
  double number = 0;
  if (!(file >> number)) return {};
  return number;
}

struct Cgroup {
  std::string folder;
  bool is_version_2;
};

// This process's control groups for `controller`, and their ancestors, whose limits bind too.
std::vector<Cgroup> cgroups_of(const std::string& controller, const std::string& root) {
  std::vector<Cgroup> groups;
  std::ifstream file(root + "/proc/self/cgroup");
  // A line is "0::/path" in version 2, and such as "4:cpu,cpuacct:/path" in version 1.
  for (std::string id, controllers, path; std::getline(file, id, ':') &&
                                          std::getline(file, controllers, ':') &&
                                          std::getline(file, path);) {
    const bool is_version_2 = id == "0";
    const bool listed = (',' + controllers + ',').contains(',' + controller + ',');
    if (!is_version_2 && !listed) continue;
    const std::string mount = root + "/sys/fs/cgroup/" + (is_version_2 ? "" : controller);
    for (std::size_t end = path.size(); end != std::string::npos; end = path.rfind('/')) {
      groups.push_back({mount + path.erase(end) + '/', is_version_2});
    }
  }
  return groups;
}

double bytes_left_in(const Cgroup& group) {
  const auto read = [&](const char* version_2, const char* version_1) {
    return read_number(group.folder + (group.is_version_2 ? version_2 : version_1));
  };
  const std::optional<double> limit = read("memory.max", "memory.limit_in_bytes");
  if (!limit) return unlimited;
  const std::optional<double> reclaimable = read_number(
      group.folder + "memory.stat", group.is_version_2 ? "inactive_file" : "total_inactive_file");
  return *limit - read("memory.current", "memory.usage_in_bytes").value_or(0) +
         reclaimable.value_or(0);
}

double cores_allowed_in(const Cgroup& group) {
  double quota = 0;  // stays at or below 0 for "max" and -1, which mean no quota
  double period = 0;
  if (group.is_version_2) {
    open_classic(group.folder + "cpu.max") >> quota >> period;
  } else {
    open_classic(group.folder + "cpu.cfs_quota_us") >> quota;
    open_classic(group.folder + "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : unlimited;
}

int cores_in_affinity_mask() {
  cpu_set_t allowed{};
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::thread::hardware_concurrency());  // more than the set can hold
}

}  // namespace

double available_host_bytes(const std::string& root) {
  double bytes = 1024 * read_number(root + "/proc/meminfo", "MemAvailable:").value_or(unlimited);
  for (const Cgroup& group : cgroups_of("memory", root)) {
    bytes = std::min(bytes, bytes_left_in(group));
  }
  return std::max(bytes, 0.0);
}

double cores_in_quota(const std::string& root) {
  double cores = unlimited;
  for (const Cgroup& group : cgroups_of("cpu", root)) {
    cores = std::min(cores, cores_allowed_in(group));
  }
  return cores;
}

}  // namespace warpwatch::harness

// Rounded down: once a quota is used up, all threads stop for tens of milliseconds.
int warpwatch::usable_cores() {
  static const double cores =
      std::min<double>(harness::cores_in_affinity_mask(), harness::cores_in_quota());
  return std::max(static_cast<int>(cores), 1);
}
