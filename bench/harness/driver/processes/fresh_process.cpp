#include "driver/processes/fresh_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <sstream>
#include <system_error>
#include <vector>

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

// Set for a fresh process, to the descriptors of its channel and of the true standard output.
constexpr const char* parent_variable = "WARPWATCH_PARENT";

// Noted before main() can change any of it.
struct Start {
  Start() {
    if (const char* descriptors = std::getenv(parent_variable)) {
      std::istringstream numbers(descriptors);
      numbers >> channel >> standard_output;
      unsetenv(parent_variable);  // a program that main() starts has not been started by us
      for (const int ours : {channel, standard_output}) fcntl(ours, F_SETFD, FD_CLOEXEC);
      prctl(PR_SET_PDEATHSIG, SIGKILL);
    }
    std::ifstream file("/proc/self/cmdline");
    for (std::string argument; std::getline(file, argument, '\0');) arguments.push_back(argument);
    for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
    std::error_code no_folder;
    folder = std::filesystem::current_path(no_folder);
  }

  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  std::string folder;
  int channel = -1;
  int standard_output = -1;
};

const Start start __attribute__((init_priority(101)));

const std::function<void()>* pending_last_act = nullptr;

// The last exit handler calls this, and then ends the shared libraries. So a handler that is set
// here runs after all of the program's code. If it cannot be set, the act is left out.
[[gnu::destructor]] void queue_last_act() {
  if (pending_last_act == nullptr) return;
  const auto act = [](int /*status*/, void* /*argument*/) {
    static_cast<void>(std::fflush(nullptr));
    (*pending_last_act)();
  };
  on_exit(act, nullptr);
}

void require_success(int error) {
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start it");
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

// Standard input cannot be read twice. A fresh process gets one byte in its place, which shows
// whether its main() has tried. Only if there was nothing to read anyway does it get the same
// nothing.
Descriptor stand_in_for_input() {
  std::error_code closed;
  if (std::filesystem::read_symlink("/proc/self/fd/0", closed) == "/dev/null") {
    return Descriptor(open("/dev/null", O_RDONLY));
  }
  std::array<int, 2> ends{};
  require_success(pipe(ends.data()) == 0 ? 0 : errno);
  Descriptor reading(ends[0]);
  const Descriptor writing(ends[1]);
  require_success(write(writing.number(), "\n", 1) == 1 ? 0 : errno);
  return reading;
}

// What main() prints before run() has been printed once already, so that goes to /dev/null.
pid_t spawn(const Descriptor& channel) {
  const Descriptor output(dup(STDOUT_FILENO));
  const Descriptor input = stand_in_for_input();
  posix_spawn_file_actions_t files;
  require_success(posix_spawn_file_actions_init(&files));
  const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> owner(
      &files, posix_spawn_file_actions_destroy);
  for (const int kept : {channel.number(), output.number()}) {
    require_success(posix_spawn_file_actions_adddup2(&files, kept, kept));
  }
  require_success(posix_spawn_file_actions_adddup2(&files, input.number(), STDIN_FILENO));
  require_success(
      posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0));
  require_success(posix_spawn_file_actions_addchdir_np(&files, start.folder.c_str()));

  // A session of its own: signals then reach what it starts in turn, and Ctrl-C reaches only us.
  posix_spawnattr_t attributes;
  require_success(posix_spawnattr_init(&attributes));
  require_success(posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID));

  std::vector<std::string> arguments = start.arguments;
  std::vector<std::string> environment = start.environment;
  environment.push_back(formatted("{}={} {}", parent_variable, channel.number(), output.number()));
  pid_t id = 0;
  // This path leads to the running executable even after a new build has replaced its file.
  require_success(posix_spawn(&id, "/proc/self/exe", &files, &attributes,
                              pointers_to(arguments).data(), pointers_to(environment).data()));
  return id;
}

// si_code stays 0 if the program has told the system to reap its children.
siginfo_t wait_for(pid_t id, int changes) {
  siginfo_t change{};
  while (waitid(P_PID, id, &change, changes) != 0 && errno == EINTR) {
  }
  return change;
}

}  // namespace

FreshProcess::FreshProcess(std::pair<Descriptor, Descriptor> sockets)
    : channel_(std::move(sockets.first)), id_(spawn(sockets.second)) {}

void FreshProcess::pause() const {
  killpg(id_, SIGSTOP);
  wait_for(id_, WSTOPPED | WEXITED | WNOWAIT);
}

void FreshProcess::resume() const { killpg(id_, SIGCONT); }

std::string FreshProcess::end() {
  if (id_ == 0) return {};
  killpg(id_, SIGKILL);
  const siginfo_t ending = wait_for(std::exchange(id_, 0), WEXITED);
  if (ending.si_code == 0) return "ended";
  if (ending.si_code == CLD_EXITED) return formatted("exited with status {}", ending.si_status);
  return formatted("died of signal {} ({})", ending.si_status, strsignal(ending.si_status));
}

std::optional<Channel> channel_to_parent() {
  if (start.channel < 0) return {};
  std::cout.flush();
  static_cast<void>(std::fflush(stdout));
  const Descriptor output(start.standard_output);
  dup2(output.number(), STDOUT_FILENO);
  return Channel(Descriptor(start.channel));
}

void require_same_input_as_parent() {
  struct stat input{};
  const bool is_stand_in = fstat(STDIN_FILENO, &input) == 0 && S_ISFIFO(input.st_mode);
  if (int unread = 0; is_stand_in && ioctl(STDIN_FILENO, FIONREAD, &unread) == 0 && unread == 0) {
    throw std::runtime_error("its main() reads standard input");
  }
  for (const std::string& argument : start.arguments) {
    if (!argument.starts_with("--benchmark_out") && argument.contains("/dev/fd/")) {
      throw std::runtime_error(argument + " may be a pipe, which can be read only once");
    }
  }
}

void leave_fresh_process(const std::function<void()>& last_act) {
  pending_last_act = &last_act;
  if (const int nowhere = open("/dev/null", O_WRONLY); nowhere >= 0) dup2(nowhere, STDOUT_FILENO);
  std::exit(EXIT_SUCCESS);
}

}  // namespace warpwatch::harness
