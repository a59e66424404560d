// A program whose main() chooses decimal commas and grouped digits: for C from the environment, and
// for C++ with a facet of its own.
#include <clocale>
#include <iostream>
#include <locale>
#include <warpwatch/warpwatch.hpp>

namespace {

using namespace std::chrono_literals;

struct Commas : std::numpunct<char> {
 protected:
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

// How many of C and C++ write a decimal comma.
int count_commas() {
  const char of_cpp = std::use_facet<std::numpunct<char>>(std::locale()).decimal_point();
  return static_cast<int>(*std::localeconv()->decimal_point == ',') +
         static_cast<int>(of_cpp == ',');
}

void known_time(warpwatch::Case& c) {
  c.counter("commas", count_commas());
  c.counter("fraction", 1234.5);
  c.time_reported(5, [] { return 12345.5ns; });
}

WARPWATCH("ours", "Which locale?").axis("n", {1'000'000}).cpu_variant("any", known_time);

void plain(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) warpwatch::busy_wait(10us);
  state.counters["commas"] = count_commas();
  state.counters["fraction"] = 1234.5;
}
BENCHMARK(plain)->Arg(1'000'000);
BENCHMARK(plain)->MinTime(0.002);

}  // namespace

int main(int argc, char** argv) {
  static_cast<void>(std::setlocale(LC_NUMERIC, ""));
  std::locale::global({std::locale::classic(), new Commas});
  std::cout.imbue(std::locale());
  return warpwatch::run(argc, argv);
}
