// The one adapter to Google Benchmark, from 1.7.1 on. Only this folder includes its header.
#pragma once

#include <string>
#include <vector>

#include "cases/runner.hpp"
#include "driver/options.hpp"
#include "output/context.hpp"
#include "output/outputs.hpp"

namespace warpwatch::harness::google_benchmark {

// The next three are called once each, in this order.

// Registers a fixture for each case, hands over the flags that we do not read ourselves, and
// applies the filter. Nothing runs. `cases` and `runner` must outlive the run.
Selection select(const std::string& program, const Options& options,
                 const std::vector<CaseSpec>& cases, Runner& runner);

void prepare_to_run(const std::string& program, const Options& options, const Selection& selection);

void run_selected(const Runner& runner, Outputs& outputs);

// It starts with what --benchmark_context and the program have added.
Context context();
void add_context(const Context& entries);

StockHeads stock_heads();

}  // namespace warpwatch::harness::google_benchmark
