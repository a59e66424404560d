#include "text/text.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <iomanip>
#include <sstream>

namespace warpwatch::harness {
namespace {

// Three significant digits, in the largest of `units` that fits. Each unit is 1,000 of the last.
std::string scaled(double value, std::initializer_list<const char*> units) {
  const char* const* unit = units.begin();
  for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  const double size = std::abs(value);
  const int places = size < 9.995 ? 2 : static_cast<int>(size < 99.95);
  return formatted("{:.{}f} {}", value, places, *unit);
}

}  // namespace

std::string formatted_from(std::string_view pattern, std::format_args values) {
  return std::vformat(pattern, values);
}

const char* name_of(Clock clock) {
  if (clock == Clock::device) return "device";
  return clock == Clock::span ? "span" : "host";
}

std::string readable_time(double nanoseconds) {
  return scaled(nanoseconds, {"ns", "us", "ms", "s"});
}

std::string readable_amount(double amount, std::string_view unit) {
  return scaled(amount, {"", "k", "M", "G", "T", "P"}).append(unit);
}

std::string one_line(std::string_view text) {
  std::string line(text);
  // Not iscntrl, which in a Latin-1 locale also takes bytes of UTF-8.
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return line;
}

std::string in_quotes(std::string_view text) {
  std::ostringstream out;
  out << std::quoted(one_line(text));
  return out.str();
}

}  // namespace warpwatch::harness
