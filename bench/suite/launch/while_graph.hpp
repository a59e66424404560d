#pragma once

#include <warpwatch/warpwatch.hpp>

namespace warpwatch::suite {

// A graph that repeats what `body` queues, until a kernel sets the handle to 0.
Graph while_graph(cudaStream_t stream,
                  const std::function<void(cudaGraphConditionalHandle, cudaStream_t)>& body);

}  // namespace warpwatch::suite
