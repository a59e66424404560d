// What a variant has written, and what its group's reference variant wrote for the same shape.
#pragma once

#include <optional>
#include <vector>
#include <warpwatch/compare.hpp>

namespace warpwatch::harness {

struct Output {
  Elements elements;
  std::optional<Tolerance> tolerance;  // if the variant has given one
};

class Answer {
 public:
  // Copies the outputs.
  explicit Answer(const std::vector<Output>& outputs);

  // Throws WrongAnswer.
  void check(const std::vector<Output>& outputs) const;

  [[nodiscard]] std::size_t device_bytes() const;

 private:
  struct Copy {
    Output output;
    double typical_magnitude;
    DeviceArray<char> on_device{};
    HostArray<char> on_host{};
  };

  std::vector<Copy> copies_;
};

}  // namespace warpwatch::harness
