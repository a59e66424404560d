#include "cases/runner.hpp"

#include <new>

#include "cases/call_variant.hpp"
#include "cases/reading.hpp"
#include "cuda/process_settings.hpp"
#include "measure/first_call.hpp"
#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

constexpr Nanoseconds time_between_probes = 200ms;

std::string advice_for(cudaError_t code) {
  switch (code) {
    case cudaErrorInvalidConfiguration:
    case cudaErrorInvalidValue:
    case cudaErrorLaunchOutOfResources:
      return "; check the call's arguments, and a launch's grid, block and shared memory";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return "; build with CMAKE_CUDA_ARCHITECTURES=native";
    case cudaErrorMemoryAllocation:
      return "; choose a smaller size";
    default:
      return "";
  }
}

// Call while handling an exception. Interrupted passes through.
Outcome outcome_of_exception() {
  try {
    throw;
  } catch (const Interrupted&) {
    throw;
  } catch (const Unsupported& reason) {
    return {Ending::unsupported, *reason.what() != '\0' ? reason.what() : "no reason was given"};
  } catch (const CudaError& error) {
    return {error.code() == cudaErrorMemoryAllocation ? Ending::out_of_memory : Ending::failed,
            error.what() + advice_for(error.code())};
  } catch (const OutOfMemory& error) {
    return {Ending::out_of_memory, error.what()};
  } catch (const std::bad_alloc& error) {
    return {Ending::out_of_memory, error.what()};
  } catch (const WrongAnswer& error) {
    return {Ending::wrong_answer, error.what()};
  } catch (const std::exception& error) {
    return {Ending::failed, error.what()};
  } catch (...) {
    return {Ending::failed, "it threw something that is not a std::exception"};
  }
}

// The same, for a case. It also clears what the case has left of CUDA's errors.
Outcome outcome_of_failure(bool has_gpu) {
  Outcome outcome = outcome_of_exception();
  if (outcome.message.empty()) outcome.message = "it threw an exception with no message";
  if (has_gpu) outcome.sticky_error = recover_from_failure().value_or("");
  if (!outcome.sticky_error.empty() && outcome.ending != Ending::unsupported) {
    outcome.message += "; run this case under compute-sanitizer to find the faulty kernel";
  }
  return outcome;
}

// Stalls of the host can look like a wait, so each pass must find that for itself.
std::optional<Obstacle> known_obstacle_after(const CaseState& state) {
  const Obstacle found = state.found_by_capture.value_or(state.timing->why_not_device);
  if (found == Obstacle::waits || found == Obstacle::too_short) return {};
  return found;
}

// Sets the variant up again. One that cannot be is given the benefit of the doubt.
std::optional<FirstAndLater> time_first_call_again(const CaseState& earlier) {
  CaseState state(earlier.spec, earlier.testbed, earlier.request, earlier.hooks);
  std::optional<FirstAndLater> times;
  state.in_place_of_sampling = [&](const Workload& workload) {
    const Clock clock = earlier.capture_found_obstacle() ? Clock::span : earlier.timing->clock;
    times = find_long_first_call(state.testbed, workload, clock);
    return Nanoseconds(earlier.timing->time.centre);
  };
  try {
    call_variant(state);
  } catch (const std::exception&) {
    if (state.testbed != nullptr && recover_from_failure()) throw;
  }
  return times;
}

// Twice, because once can be a stall. On a shared GPU any call can be long.
void require_same_work_in_each_call(const CaseState& state) {
  const Timing& timing = *state.timing;
  if (!timing.first_call_was_long || (timing.condition && timing.condition->shared)) return;
  state.hooks.before_inspection(known_obstacle_after(state).value_or(Obstacle::none));
  if (!time_first_call_again(state)) return;
  if (const auto times = time_first_call_again(state)) fail_as_in_place(*times);
}

Outcome visit(CaseState& state) {
  bool was_broken_by_capture = false;
  try {
    call_variant(state);
  } catch (const std::exception&) {
    if (!state.found_by_capture || recover_from_failure()) throw;
    was_broken_by_capture = true;
  }
  if (state.request.profile) return {};
  require_same_work_in_each_call(state);

  if (was_broken_by_capture || state.capture_found_obstacle()) {
    const Obstacle found = *state.found_by_capture;
    // A capture that stopped halfway can leave a library, or a static variable, in any state.
    return {.ending = Ending::needs_new_set_up,
            .known_obstacle = found,
            .spoils_process = was_broken_by_capture || found == Obstacle::not_capturable};
  }
  return {.reading = reading_of(state),
          .timeline = std::move(state.timeline),
          .known_obstacle = known_obstacle_after(state)};
}

}  // namespace

Runner::Runner(std::optional<int> gpu, Hooks hooks) : hooks_(std::move(hooks)) {
  if (gpu) open_gpu(*gpu);
}

void Runner::open_gpu(int ordinal) {
  try {
    const CudaVersions cuda = cuda_versions();
    testbed_ = std::make_unique<Testbed>(ordinal);
    opening_.machine = {testbed_->gpu, testbed_->calibration, cuda};
  } catch (const std::exception&) {
    opening_.why_no_gpu = "no usable GPU: " + outcome_of_exception().message;
  }
}

ProbeTimes Runner::probe_if_due() {
  if (probes_ && since_probes_.elapsed() < time_between_probes) return {};
  if (!probes_) probes_.emplace(testbed_.get());
  since_probes_ = {};
  return probes_->take();
}

Outcome Runner::run(const CaseSpec& spec, const PassRequest& request) {
  CaseState state(spec, spec.variant.needs_gpu ? testbed_.get() : nullptr, request, hooks_);
  ProcessSettings settings;
  ProbeTimes probes;
  Outcome outcome;
  bool is_in_reference = false;
  try {
    if (state.testbed == nullptr && (spec.is_cold() || spec.is_sustained())) {
      throw Unsupported(
          "cold and sustained are states of the GPU, which a cpu_variant does not use");
    }
    if (testbed_) testbed_->make_current();  // the last case may have left another GPU current
    if (!request.profile) probes = probe_if_due();
    if (testbed_ && (spec.variant.needs_gpu || !spec.group->reference.empty())) {
      settings.add_gpu(testbed_->gpu.ordinal, testbed_->instruments.stream());
      if (spec.is_cold()) testbed_->calibrate_for_cold();
    }
    is_in_reference = true;
    if (references_.prepare(state, testbed_.get())) {
      if (testbed_) testbed_->make_current();
      static_cast<void>(settings.restore());  // what cannot be put back shows again below
    }
    is_in_reference = false;
    outcome = visit(state);
    if (state.testbed != nullptr && !request.profile) {
      testbed_->make_current();
      testbed_->recover();  // or its heat would reach the next process, which calibrates at once
    }
  } catch (...) {
    outcome = outcome_of_failure(testbed_ != nullptr);
    if (is_in_reference) {
      outcome.message = formatted("its reference {} failed: {}", in_quotes(spec.group->reference),
                                  outcome.message);
    }
  }
  outcome.probes = std::move(probes);
  outcome.kernels = std::move(state.kernels);
  if (outcome.sticky_error.empty()) outcome.spoils_process |= settings.restore();
  return outcome;
}

}  // namespace warpwatch::harness
