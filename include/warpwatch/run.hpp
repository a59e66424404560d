#pragma once

namespace warpwatch {

// Runs what the command line selects and returns the exit status. The library's own main() calls
// it; a program that defines main() calls it once, in place of Google Benchmark's functions.
//
// Each pass starts the program again, so what main() does before this call runs again there. The
// call returns only in the first process.
int run(int argc, char** argv);

}  // namespace warpwatch
