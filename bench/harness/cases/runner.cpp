#include "cases/runner.hpp"

#include <new>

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

Reading reading_of(const CaseState& state) {
  const Timing& timing = *state.timing;
  Reading reading{.time = timing.time,
                  .issue_ns = timing.issue_ns,
                  .calls_per_sample = timing.calls_per_sample,
                  .label = {timing.clock, marks_of(timing)},
                  .counters = state.counters,
                  .rates = state.rates};
  if (timing.condition) reading.lowest_megahertz = timing.condition->lowest_megahertz;
  if (timing.clock == Clock::device) {
    reading.counters["uncorrected_ns"] =
        timing.time.centre + state.testbed->calibration.event_pair.count();
    const auto bytes = reading.rates.find("bytes");
    if (bytes != reading.rates.end() && bytes->second.peak_per_second == 0) {
      bytes->second.peak_per_second = state.testbed->gpu.peak_bytes_per_second;
    }
  }
  if (timing.unfinished_work) {
    reading.counters["gpu_ns"] = timing.unfinished_work->count();
    reading.rates.clear();  // they would count work that was not timed
  }
  return reading;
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

void Runner::call_variant(const CaseSpec& spec, const PassRequest& request, Outcome& outcome) {
  const bool on_gpu = spec.variant.needs_gpu;
  if (on_gpu) {
    testbed_->make_current();  // the last case may have left another GPU current
  } else if (spec.is_cold()) {
    throw Unsupported("cold means a flush of the GPU's L2, so a cpu_variant cannot be cold");
  }
  CaseState state(spec, on_gpu ? testbed_.get() : nullptr, request, hooks_);
  Case handle(state);
  spec.variant.function(handle);
  if (on_gpu) {
    check_launch();
    wait_for_gpu("the work queued after time()");
  }
  if (!state.time_was_called) throw std::logic_error("the variant never calls time(); add that");
  if (on_gpu) wait_for_wiping(free_gpu_bytes() - state.free_gpu_bytes_while_timing);
  if (request.profile) return;
  if (!state.timing) throw std::logic_error("the variant caught an error of time(); rethrow it");
  outcome.reading = reading_of(state);
  outcome.timeline = std::move(state.timeline);
}

Outcome Runner::run(const CaseSpec& spec, const PassRequest& request) {
  Outcome outcome;
  try {
    if (!request.profile) outcome.probes = probe_if_due();
    call_variant(spec, request, outcome);
  } catch (...) {
    ProbeTimes probes = std::move(outcome.probes);
    outcome = outcome_of_exception();
    outcome.probes = std::move(probes);
    if (outcome.message.empty()) outcome.message = "it threw an exception with no message";
    if (testbed_) outcome.sticky_error = recover_from_failure().value_or("");
    if (!outcome.sticky_error.empty() && outcome.ending != Ending::unsupported) {
      outcome.message += "; run this case under compute-sanitizer to find the faulty kernel";
    }
  }
  return outcome;
}

}  // namespace warpwatch::harness
