#include "cuda/all_streams.hpp"

#include "cuda/driver_call.hpp"

namespace warpwatch::harness {
namespace {

// Spelt out, because the headers of CUDA 12.4 lack these functions.
using ContextAndEvent = CUresult(CUcontext, CUevent);

CUresult call_on_current_context(ContextAndEvent* function, cudaEvent_t event) {
  static auto* const get_current = find_in_driver<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  if (function == nullptr) return CUDA_ERROR_NOT_SUPPORTED;
  CUcontext context = nullptr;
  const CUresult status = get_current(&context);
  return status == CUDA_SUCCESS ? function(context, event) : status;
}

}  // namespace

bool hold_all_streams(cudaEvent_t event) {
  static auto* const wait = find_in_driver<ContextAndEvent>("cuCtxWaitEvent");
  const CUresult status = call_on_current_context(wait, event);
  if (status == CUDA_ERROR_NOT_SUPPORTED) return false;
  check_driver(status, "cuCtxWaitEvent");
  return true;
}

void record_after_all_streams(cudaEvent_t event) {
  static auto* const record = find_in_driver<ContextAndEvent>("cuCtxRecordEvent");
  check_driver(call_on_current_context(record, event), "cuCtxRecordEvent");
}

}  // namespace warpwatch::harness
