// The one adapter to Google Benchmark, from 1.7.1 on. Only this folder includes its header.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cases/run_record.hpp"
#include "driver/options.hpp"
#include "output/context.hpp"
#include "output/outputs.hpp"

namespace warpwatch::harness::google_benchmark {

// Measures a case, unless that is done already.
using FinishCase = std::function<const CaseHistory&(const CaseSpec&)>;

// The next three are called once each, in this order.

// Registers a fixture for each case, hands over the flags that we do not read ourselves, and
// applies the filter. Nothing runs. `cases` must outlive the run.
Selection select(const std::string& program, const Options& options,
                 const std::vector<CaseSpec>& cases, const FinishCase& finish);

void prepare_to_run(const std::string& program, const Options& options, const Selection& selection);

void run_selected(const RunRecord& record, Outputs& outputs);

// It starts with what --benchmark_context and the program have added.
Context context();
void add_context(const Context& entries);

StockHeads stock_heads();

}  // namespace warpwatch::harness::google_benchmark
