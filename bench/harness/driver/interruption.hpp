// Ctrl-C, SIGTERM and SIGHUP stop the run between samples, so that the finished rows can be
// written.
#pragma once

#include <string>

namespace warpwatch::harness {

// If the process ends early anyway (a stuck body, a crash, a call of exit), `last_words` is
// printed.
void watch_for_interruption(const std::string& last_words);

void throw_if_interrupted();

// Call once the output is written. If a signal came, this ends the process by it, as shells expect.
void stop_watching();

}  // namespace warpwatch::harness
