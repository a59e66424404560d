#include "cases/reference.hpp"

#include "cases/call_variant.hpp"
#include "measure/measurement.hpp"

namespace warpwatch::harness {
namespace {

std::expected<Answer, std::string> run_reference(const CaseSpec& spec, Testbed* testbed,
                                                 const CaseState& asker) {
  if (is_ruled_out(spec))
    return std::unexpected("the reference has no case of this shape and type");
  if (spec.variant.needs_gpu && testbed == nullptr)
    return std::unexpected("the reference needs a GPU");
  CaseState state(spec, spec.variant.needs_gpu ? testbed : nullptr, asker.request, asker.hooks);
  std::optional<Answer> answer;
  state.in_place_of_sampling = [&](const Workload& workload) {
    if (state.outputs.empty()) throw std::logic_error("call output() before time()");
    const Clock clock = spec.variant.clock == Clock::host ? Clock::host : Clock::span;
    // This calls the body once, between its reset and its own checks.
    const Measurement warmed_up(state.testbed, workload, {.clock = clock, .inspect = false});
    answer.emplace(state.outputs);
    state.free_gpu_bytes_while_timing -= static_cast<double>(answer->device_bytes());
    return Nanoseconds{};
  };
  try {
    call_variant(state);
  } catch (const Unsupported& reason) {
    return std::unexpected(std::string("the reference is unsupported: ") + reason.what());
  }
  if (!answer) throw std::logic_error("it caught an error of time(); rethrow it");
  return std::move(*answer);
}

}  // namespace

void References::forget() {
  const std::size_t freed = answer_ && *answer_ ? (*answer_)->device_bytes() : 0;
  answer_.reset();
  wait_for_wiping(static_cast<double>(freed));
}

bool References::prepare(CaseState& state, Testbed* testbed) {
  const std::optional<CaseSpec> reference = reference_of(state.spec);
  if (!reference || reference->name != reference_name_) forget();
  if (!reference || reference->name == state.spec.name) return false;
  const bool must_run = !answer_;
  if (must_run) answer_ = run_reference(*reference, testbed, state);
  reference_name_ = reference->name;
  if (*answer_) {
    state.answer = &**answer_;
  } else {
    state.why_unchecked = answer_->error();
  }
  return must_run;
}

}  // namespace warpwatch::harness
