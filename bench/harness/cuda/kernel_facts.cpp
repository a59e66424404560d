#include "cuda/kernel_facts.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <map>
#include <memory>

#include "cuda/driver_call.hpp"

// The runtime API knows only the kernels that were compiled into this program.
#define CALL_DRIVER(function, ...)                                                             \
  [&] {                                                                                        \
    static auto* const found = find_in_driver<decltype(function)>(#function);                  \
    check_driver(found != nullptr ? found(__VA_ARGS__) : CUDA_ERROR_NOT_SUPPORTED, #function); \
  }()

namespace warpwatch::harness {
namespace {

std::string name_of(CUfunction function) {
  const char* mangled = nullptr;
  CALL_DRIVER(cuFuncGetName, &mangled, function);
  // Or an extern "C" kernel called `f` would be read as the type float.
  if (!std::string_view(mangled).starts_with("_Z")) return mangled;
  const std::unique_ptr<char, decltype(&std::free)> plain(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), &std::free);
  return plain ? plain.get() : mangled;
}

int attribute_of(CUfunction function, CUfunction_attribute attribute) {
  int value = 0;
  CALL_DRIVER(cuFuncGetAttribute, &value, attribute, function);
  return value;
}

KernelFacts facts_of(const CUDA_KERNEL_NODE_PARAMS_v2& node, int threads_per_sm) {
  CUfunction function = node.func;
  if (function == nullptr) CALL_DRIVER(cuKernelGetFunction, &function, node.kern);
  const auto threads = static_cast<int>(node.blockDimX * node.blockDimY * node.blockDimZ);
  int blocks = 0;
  CALL_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, function, threads,
              node.sharedMemBytes);
  const int warps = (threads + 31) / 32;
  return {name_of(function),
          {.grid = {node.gridDimX, node.gridDimY, node.gridDimZ},
           .block = {node.blockDimX, node.blockDimY, node.blockDimZ},
           .registers = attribute_of(function, CU_FUNC_ATTRIBUTE_NUM_REGS),
           .shared_bytes = attribute_of(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) +
                           static_cast<int>(node.sharedMemBytes),
           .local_bytes = attribute_of(function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
           .occupancy = 32.0 * warps * blocks / threads_per_sm}};
}

}  // namespace

std::vector<KernelFacts> kernels_of(const Graph& graph, int threads_per_sm) try {
  std::vector<KernelFacts> kernels;
  std::map<std::pair<std::string, LaunchFacts>, std::size_t> index_of;
  for (cudaGraphNode_t node : graph.nodes()) {
    cudaGraphNodeType type{};
    WARPWATCH_CHECK(cudaGraphNodeGetType(node, &type));
    if (type != cudaGraphNodeTypeKernel) continue;
    CUDA_KERNEL_NODE_PARAMS_v2 parameters{};
    CALL_DRIVER(cuGraphKernelNodeGetParams_v2, node, &parameters);
    KernelFacts kernel = facts_of(parameters, threads_per_sm);
    const auto [entry, is_new] = index_of.try_emplace({kernel.name, kernel.launch}, kernels.size());
    if (is_new) kernels.push_back(std::move(kernel));
    ++kernels[entry->second].launches;
  }
  return kernels;
} catch (const DriverError&) {
  return {};
}

}  // namespace warpwatch::harness
