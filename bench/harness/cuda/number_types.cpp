#include "cuda/number_types.hpp"

#include <cfloat>
#include <utility>

namespace warpwatch {

const harness::NumberType& harness::facts_of(detail::Number type) {
  // In the order of Number. The highest 64-bit integers round up, as doubles.
  static constexpr NumberType all[] = {
      {"f64", -DBL_MAX, DBL_MAX, 1e-12, DBL_TRUE_MIN},
      {"f32", -FLT_MAX, FLT_MAX, 1e-4, FLT_TRUE_MIN},
      {"f16", -65504, 65504, 0x1p-8, 0x1p-24},
      {"bf16", -0x1.fep127, 0x1.fep127, 0x1p-5, 0x1p-133},
      {"e4m3", -448, 448, 0x1p-3, 0x1p-9},
      {"e5m2", -57344, 57344, 0x1p-2, 0x1p-16},
      {"i8", -0x1p7, 0x1p7 - 1},
      {"i16", -0x1p15, 0x1p15 - 1},
      {"i32", -0x1p31, 0x1p31 - 1},
      {"i64", -0x1p63, 0x1p63},
      {"u8", 0, 0x1p8 - 1},
      {"u16", 0, 0x1p16 - 1},
      {"u32", 0, 0x1p32 - 1},
      {"u64", 0, 0x1p64},
      {"bool", 0, 1},
  };
  return all[std::to_underlying(type)];
}

const char* detail::name_of(Number type) { return harness::facts_of(type).name; }

}  // namespace warpwatch
