// A program that shows which process runs what. Its main() takes a first argument of its own.
//
// With the variable LOG, each case and each sample appends a line to that file. With SLOWER, the
// cases of "log/wait" take that many times as long.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>
#include <warpwatch/warpwatch.hpp>

namespace {

using namespace std::chrono_literals;
using warpwatch::Case;

void log(const std::string& what) {
  if (const char* file = std::getenv("LOG")) {
    std::ofstream(file, std::ios::app) << getpid() << ' ' << what << '\n';
  }
}

bool tidies = false;

// As late as a program's own code can run, and slow enough for the next process to overtake it.
[[gnu::destructor(101)]] void tidy_last() {
  if (!tidies) return;
  std::this_thread::sleep_for(50ms);
  log("last");
}

bool take_lock(const char* name) {
  return flock(open(name, O_CREAT, 0600), LOCK_EX | LOCK_NB) == 0;
}

// Each sample fills a turn and their number is fixed, so the number of turns is the same on any
// machine. A run in turns takes a third of `samples`.
void take_logged_samples(Case& c, int samples, warpwatch::Nanoseconds reported) {
  c.time_reported(samples, [&] {
    log("sample");
    std::this_thread::sleep_for(1ms);
    return reported;
  });
}

warpwatch::Group::Function logged(const std::string& variant) {
  return [variant](Case& c) {
    log(variant + std::to_string(c.axis("n")));
    const char* slower = std::getenv("SLOWER");
    take_logged_samples(c, 12, 100us * (slower != nullptr ? std::stod(slower) : 1));
  };
}

// Its thread writes to the log for as long as it gets to run.
void with_busy_thread(Case& c) {
  const std::jthread busy([](const std::stop_token& stop) {
    while (!stop.stop_requested()) log("busy");
  });
  take_logged_samples(c, 36, 100us);
}

// The lock stands for memory that only one process at a time can have.
template <class Error>
void needs_all_memory(Case& c) {
  if (!take_lock("memory.lock")) throw Error("no room");
  c.time_reported(3, [] { return 1ms; });
}

// Each process that runs it reports 1 ms more than the last.
void counts_up(Case& c) {
  std::ofstream("passes.txt", std::ios::app) << '.';
  const auto passes = static_cast<double>(std::filesystem::file_size("passes.txt"));
  c.bytes(1e6);
  c.counter("double_ns", 2 * c.time_reported(3, [&] { return 10ms + passes * 1ms; }).count());
}

void fails_in_its_third_pass(Case& c) {
  std::ofstream("failing.txt", std::ios::app) << '.';
  if (std::filesystem::file_size("failing.txt") == 3) std::abort();
  c.time([](cudaStream_t) {});
}

void aborts_once_if_slower(Case& c) {
  if (std::getenv("SLOWER") != nullptr && std::filesystem::create_directory("aborted"))
    std::abort();
  c.time_reported(3, [] { return 1ms; });
}

void hangs_if_slower(Case& c) {
  log("hanging");
  if (std::getenv("SLOWER") != nullptr) std::this_thread::sleep_for(1h);
  c.time_reported(3, [] { return 1ms; });
}

void prints(Case& c) {
  std::cout << "from the variant\n";
  c.time([](cudaStream_t) {});
}

}  // namespace

int main(int argc, char** argv) {
  const std::string mode = argc > 1 && argv[1][0] != '-' ? argv[1] : "";
  if (!mode.empty()) {
    argv[1] = argv[0];
    ++argv, --argc;
  }
  int reported_ms = 1;
  if (mode == "talks") std::cout << "before run()\n";
  if (mode == "only-once" && !take_lock("main.lock")) return 9;
  if (mode == "reads") std::cin >> reported_ms;
  if (mode == "tidies") {
    log("start");
    tidies = true;
    static_cast<void>(std::atexit([] { log("tidy"); }));
  }
  if (mode == "moves") std::filesystem::current_path("inner");

  warpwatch::Group("log/wait", "In which order?")
      .axis("n", {1, 2})
      .cpu_variant("a", logged("a"))
      .cpu_variant("b", logged("b"));
  warpwatch::Group("other", "The rest")
      .cpu_variant("busy", with_busy_thread)
      .cpu_variant("memory", needs_all_memory<warpwatch::OutOfMemory>)
      .cpu_variant("workspace", needs_all_memory<std::runtime_error>)
      .cpu_variant("rare", aborts_once_if_slower)
      .cpu_variant("input", [&](Case& c) { c.time_reported(3, [&] { return 1ms * reported_ms; }); })
      .cpu_variant("counts", counts_up)
      .cpu_variant("third", fails_in_its_third_pass)
      .cpu_variant("hangs", hangs_if_slower)
      .cpu_variant("prints", prints);
  if (!mode.empty()) warpwatch::Group("mode", "What did main() get?").cpu_variant(mode, prints);

  const int status = warpwatch::run(argc, argv);
  if (mode == "talks") std::cout << "after run()\n";
  return status;
}
