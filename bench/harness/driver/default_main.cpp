// Alone in its object file, so that the linker takes it only for a program with no main().
#include <warpwatch/run.hpp>

int main(int argc, char** argv) { return warpwatch::run(argc, argv); }
