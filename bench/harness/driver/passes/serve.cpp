#include "driver/passes/serve.hpp"

#include <algorithm>
#include <cstdio>
#include <iostream>

#include "driver/passes/messages.hpp"
#include "driver/processes/fresh_process.hpp"
#include "driver/processes/on_core.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

template <class Message>
Message expect(Channel& parent, std::optional<int> core = {}) {
  const OnCore on_core(core);
  std::optional<Message> message = parent.receive<Message>();
  if (!message) leave_fresh_process([&] { parent.send(Report{Report::Kind::left}); });
  return std::move(*message);
}

std::vector<CaseSpec> find_cases(const Briefing& briefing) {
  std::map<std::string, CaseSpec> registered;
  for (const CaseSpec& spec : expand(registered_groups(), briefing.axes)) {
    registered.emplace(spec.name, spec);
  }
  std::vector<CaseSpec> cases;
  for (const std::string& name : briefing.case_names) {
    if (!registered.contains(name)) throw std::runtime_error("it did not register " + name);
    cases.push_back(registered.at(name));
  }
  return cases;
}

// `job` is the one that runs when a hook is called.
Hooks hooks_to(Channel& parent, Nanoseconds timeout, const Job& job) {
  const Nanoseconds between_reports = std::min<Nanoseconds>(1s, timeout / 10);
  const auto report_alive = [&parent, between_reports, since_report = Stopwatch()]() mutable {
    if (since_report.elapsed() < between_reports) return;
    parent.send(Report{Report::Kind::alive});
    since_report = {};
  };
  const auto wait_for_turn = [&parent, &job] {
    const OnCore on_core(job.core);
    parent.send(Report{Report::Kind::wants_turn});
    expect<Go>(parent);
  };
  const auto before_inspection = [&parent](Obstacle obstacle) {
    const Outcome if_it_ends{.ending = Ending::needs_new_set_up, .known_obstacle = obstacle};
    parent.send(Report{Report::Kind::inspects, if_it_ends});
  };
  return {report_alive, wait_for_turn, before_inspection};
}

}  // namespace

void serve(Channel& parent) {
  const auto briefing = expect<Briefing>(parent);
  // Any call starts the driver, which takes about as long as the worker before takes to end.
  if (briefing.gpu) count_gpus();
  expect<Go>(parent);
  std::vector<CaseSpec> cases;
  try {
    require_same_input_as_parent();
    cases = find_cases(briefing);
  } catch (const std::exception& error) {
    parent.send(Greeting{error.what(), {}});
    leave_fresh_process();
  }
  Job job;
  Runner runner(briefing.gpu, hooks_to(parent, briefing.timeout, job));
  parent.send(Greeting{{}, runner.opening()});
  while (true) {
    job = expect<Job>(parent, job.core);
    const Report report{Report::Kind::done, runner.run(cases.at(job.case_index), job.request)};
    // The next case may end this process, so what the variant printed goes out now.
    std::cout.flush();
    static_cast<void>(std::fflush(nullptr));
    parent.send(report);
  }
}

}  // namespace warpwatch::harness
