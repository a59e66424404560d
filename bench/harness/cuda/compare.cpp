#include <warpwatch/compare.hpp>

#include "cuda/number_types.hpp"
#include "cuda/tally.hpp"
#include "text/text.hpp"

namespace warpwatch::detail {

using namespace harness;

namespace {

std::string text_at(const Elements& elements, std::size_t index) {
  const long double value = values_of(elements, index, elements.size).front();
  if (facts_of(elements.type).is_whole()) return formatted("{:.0f}", value);
  if (elements.type == Number::f64) return formatted("{}", static_cast<double>(value));
  return formatted("{}", static_cast<float>(value));
}

}  // namespace

void expect_near(const Elements& actual, const Elements& expected, Tolerance tolerance) {
  if (actual.size != expected.size) {
    throw WrongAnswer(formatted("the sizes differ: {}, not {}", actual.size, expected.size));
  }
  const Tally found = tally(actual, expected, tolerance);
  if (found.wrong == 0) return;
  throw WrongAnswer(formatted("element {} is {}, not {} ({} of {} are wrong)", found.first_wrong,
                              text_at(actual, found.first_wrong),
                              text_at(expected, found.first_wrong), found.wrong, actual.size));
}

}  // namespace warpwatch::detail
