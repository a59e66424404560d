#include "cases/answer.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "cuda/number_types.hpp"
#include "cuda/tally.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

// A third of the way up the different magnitudes of a sample. So neither the -1e9 of a mask nor the
// zeros of a ReLU set it, however many they are.
double typical_magnitude_of(const Elements& elements) {
  std::set<double> magnitudes;
  // The step is odd, so that it does not stay in one column of a matrix.
  for (const long double value : values_of(elements, 0, (elements.size / 1024) | 1U)) {
    if (std::isfinite(value)) magnitudes.insert(static_cast<double>(std::abs(value)));
  }
  if (magnitudes.empty()) return 0;
  return *std::next(magnitudes.begin(), (std::ssize(magnitudes) - 1) / 3);
}

// A sum that cancels to nearly 0 keeps the rounding errors of its terms, so a typical magnitude
// counts beside the element's own. A fixed absolute tolerance would pass zeros in place of a
// softmax.
Tolerance tolerance_between(const Output& actual, const Output& expected,
                            double typical_magnitude) {
  const NumberType& one = facts_of(actual.elements.type);
  const NumberType& other = facts_of(expected.elements.type);
  Tolerance asked(0, std::max(one.usual_error, other.usual_error));
  if (actual.tolerance || expected.tolerance) {
    const Tolerance own = actual.tolerance.value_or(0);
    const Tolerance theirs = expected.tolerance.value_or(0);
    asked = {std::max(own.absolute, theirs.absolute), std::max(own.relative, theirs.relative)};
  }
  if (asked.relative == 0) return asked;
  const double step = std::max(one.smallest_step, other.smallest_step);
  return {asked.absolute + asked.relative * typical_magnitude + step, asked.relative};
}

}  // namespace

Answer::Answer(const std::vector<Output>& outputs) {
  for (const Output& output : outputs) {
    const Elements& from = output.elements;
    Copy& copy = copies_.emplace_back(output, typical_magnitude_of(from));
    char* to = nullptr;
    if (from.memory == Memory::device) {
      to = copy.on_device = DeviceArray<char>(from.bytes());
    } else {
      to = copy.on_host = HostArray<char>(from.bytes());
    }
    detail::copy(from.memory, to, from.data, from.bytes());
    copy.output.elements.data = to;
  }
}

void Answer::check(const std::vector<Output>& outputs) const {
  if (outputs.size() != copies_.size()) {
    throw std::logic_error(
        formatted("the variant has {} outputs and the reference has {}; call output() for each, "
                  "before time()",
                  outputs.size(), copies_.size()));
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Output& expected = copies_[i].output;
    try {
      detail::expect_near(outputs[i].elements, expected.elements,
                          tolerance_between(outputs[i], expected, copies_[i].typical_magnitude));
    } catch (const WrongAnswer& error) {
      throw WrongAnswer(formatted("output {} is not the reference's: {}", i + 1, error.what()));
    }
  }
}

std::size_t Answer::device_bytes() const {
  std::size_t bytes = 0;
  for (const Copy& copy : copies_) bytes += copy.on_device.size();
  return bytes;
}

}  // namespace warpwatch::harness
