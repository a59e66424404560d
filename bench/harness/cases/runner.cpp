#include "cases/runner.hpp"

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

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

std::string explain(const CudaError& error) { return error.what() + advice_for(error.code()); }

}  // namespace

Label CaseHistory::overall_label() const {
  Label overall = labels.front();
  for (const Label& label : labels) overall.marks.insert(label.marks.begin(), label.marks.end());
  return overall;
}

void Runner::open_gpu(int ordinal) {
  try {
    testbed_ = std::make_unique<Testbed>(ordinal);
  } catch (const CudaError& error) {
    why_no_gpu_ = "no usable GPU: " + explain(error);
  } catch (const std::exception& error) {
    why_no_gpu_ = std::string("no usable GPU: ") + error.what();
  }
}

std::optional<Row> Runner::call_variant(CaseHistory& history) {
  const CaseSpec& spec = *history.spec;
  const bool on_gpu = spec.variant.needs_gpu;
  if (on_gpu) {
    testbed_->make_current();  // the last case may have left another GPU current
  } else if (spec.is_cold()) {
    throw Unsupported("cold means a flush of the GPU's L2, so a cpu_variant cannot be cold");
  }
  CaseState state(spec, on_gpu ? testbed_.get() : nullptr, settings_);
  state.settings.record_timeline &= !history.has_timeline;
  Case handle(state);
  spec.variant.function(handle);
  if (on_gpu) {
    check_launch();
    wait_for_gpu("the work queued after time()");
  }
  if (!state.time_was_called) throw std::logic_error("the variant never calls time(); add that");
  if (on_gpu) wait_for_wiping(free_gpu_bytes() - state.free_gpu_bytes_while_timing);
  if (settings_.profile) {
    tell_("ran once in the NVTX range " + spec.name);
    return {};
  }
  if (!state.timing) throw std::logic_error("the variant caught an error of time(); rethrow it");

  Row row = row_of(state);
  // Aggregates over two clocks would mean nothing.
  if (!history.labels.empty() && history.labels.front().clock != row.label.clock) {
    throw std::runtime_error(
        "only some repetitions could use the device clock; register it with Clock::span");
  }
  history.labels.push_back(row.label);
  if (state.timeline) {
    timelines_.push_back(std::move(*state.timeline));
    history.has_timeline = true;
  }
  return row;
}

void Runner::fail(CaseHistory& history, const std::string& message) {
  history.failure = message.empty() ? "it threw an exception with no message" : message;
  if (const auto sticky = testbed_ ? recover_from_failure() : std::nullopt) {
    history.failure += "; run this case under compute-sanitizer to find the faulty kernel";
    why_stopped_ =
        formatted("{} left the GPU unusable in this process ({})", history.spec->name, *sticky);
  }
  tell_(formatted("FAILED {}: {}", history.spec->row_name(), history.failure));
}

std::optional<Row> Runner::run_pass(const CaseSpec& spec) {
  CaseHistory& history = histories_[spec.row_name()];
  history.spec = &spec;
  if (spec.variant.needs_gpu && !testbed_) history.unsupported = why_no_gpu_;
  if (!history.failure.empty() || !history.unsupported.empty()) return {};
  try {
    settings_.throw_if_interrupted();
    if (why_stopped_.empty()) return call_variant(history);
    history.cut_short = true;
  } catch (const Interrupted&) {
    why_stopped_ = "interrupted";
    history.cut_short = true;
  } catch (const Unsupported& reason) {
    history.unsupported = *reason.what() != '\0' ? reason.what() : "no reason was given";
    if (testbed_) static_cast<void>(recover_from_failure());
    tell_(formatted("unsupported {}: {}", spec.row_name(), history.unsupported));
  } catch (const CudaError& error) {
    fail(history, explain(error));
  } catch (const std::exception& error) {
    fail(history, error.what());
  } catch (...) {
    fail(history, "it threw something that is not a std::exception");
  }
  return {};
}

}  // namespace warpwatch::harness
