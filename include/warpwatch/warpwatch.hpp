// The one header that a benchmark needs.
#pragma once

#include <benchmark/benchmark.h>

#include <warpwatch/array.hpp>
#include <warpwatch/axis.hpp>
#include <warpwatch/case.hpp>
#include <warpwatch/compare.hpp>
#include <warpwatch/elements.hpp>
#include <warpwatch/error.hpp>
#include <warpwatch/gpu.hpp>
#include <warpwatch/graph.hpp>
#include <warpwatch/group.hpp>
#include <warpwatch/host.hpp>
#include <warpwatch/random.hpp>
#include <warpwatch/run.hpp>
#include <warpwatch/stream.hpp>
#include <warpwatch/types.hpp>
