// The named parts of a body on the host clock.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include <warpwatch/time.hpp>

#include "measure/statistics.hpp"

namespace warpwatch::harness {

class Laps {
 public:
  void start() {
    ends_.clear();
    stopwatch_ = {};
  }

  // Inside the timed region, so it only notes the time.
  void end_lap(std::string_view name) { ends_.emplace_back(name, stopwatch_.elapsed()); }

  [[nodiscard]] bool any() const { return !ends_.empty(); }

  // Counts the laps since start() as one sample.
  void keep() {
    std::map<std::string, double> totals;
    Nanoseconds previous{};
    for (const auto& [name, at] : ends_) totals[name] += (at - std::exchange(previous, at)).count();
    for (const auto& [name, total] : totals) samples_[name].push_back(total);
  }

  [[nodiscard]] std::map<std::string, double> centres() const {
    std::map<std::string, double> centres;
    for (const auto& [name, samples] : samples_) centres[name] = summarize(samples).centre;
    return centres;
  }

 private:
  Stopwatch stopwatch_;
  std::vector<std::pair<std::string, Nanoseconds>> ends_;
  std::map<std::string, std::vector<double>> samples_;
};

}  // namespace warpwatch::harness
