#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <warpwatch/compare.hpp>

namespace warpwatch {

using NumberTypes =
    testing::Types<double, float, __half, __nv_bfloat16, __nv_fp8_e4m3, __nv_fp8_e5m2, std::int8_t,
                   std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                   std::uint32_t, std::uint64_t, bool>;

// The message of expect_near(), or an empty one if it passes.
template <class Actual, class Expected>
std::string complaint(const Actual& actual, const Expected& expected, Tolerance tolerance = {}) {
  try {
    expect_near(actual, expected, tolerance);
    return "";
  } catch (const WrongAnswer& error) {
    return error.what();
  }
}

}  // namespace warpwatch
