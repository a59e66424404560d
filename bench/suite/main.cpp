#include <cstdlib>
#include <warpwatch/run.hpp>

#include "suite/launch/cold_start.hpp"

int main(int argc, char** argv) {
  if (argc == 3 && argv[1] == warpwatch::suite::cold_start_flag) {
    std::quick_exit(warpwatch::suite::print_cold_start(argv[2]));
  }
  return warpwatch::run(argc, argv);
}
