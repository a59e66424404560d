// Runs passes of cases, and keeps what became of each case.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cases/case_state.hpp"
#include "cases/row.hpp"

namespace warpwatch::harness {

struct CaseHistory {
  const CaseSpec* spec = nullptr;
  std::string failure;
  std::string unsupported;
  bool cut_short = false;     // the run stopped before one of its passes
  std::vector<Label> labels;  // of each pass that gave a row
  bool has_timeline = false;

  // The clock, with the marks of every pass.
  [[nodiscard]] Label overall_label() const;
};

class Runner {
 public:
  // `tell` gets the messages for the user.
  Runner(CaseSettings settings, std::function<void(std::string_view)> tell)
      : settings_(std::move(settings)), tell_(std::move(tell)) {}

  // If that fails, GPU cases are unsupported and why_no_gpu() says why.
  void open_gpu(int ordinal);

  // Never throws. Empty if the pass leaves no row. `spec` must outlive the runner.
  std::optional<Row> run_pass(const CaseSpec& spec);

  [[nodiscard]] const Testbed* testbed() const { return testbed_.get(); }
  [[nodiscard]] const std::string& why_no_gpu() const { return why_no_gpu_; }
  [[nodiscard]] const std::string& why_stopped() const { return why_stopped_; }
  [[nodiscard]] const std::vector<Timeline>& timelines() const { return timelines_; }

  // By row name. Plain Google Benchmark cases have none.
  [[nodiscard]] const std::map<std::string, CaseHistory>& histories() const { return histories_; }

 private:
  std::optional<Row> call_variant(CaseHistory& history);
  void fail(CaseHistory& history, const std::string& message);

  CaseSettings settings_;
  std::function<void(std::string_view)> tell_;
  std::unique_ptr<Testbed> testbed_;
  std::string why_no_gpu_;
  std::string why_stopped_;
  std::map<std::string, CaseHistory> histories_;
  std::vector<Timeline> timelines_;
};

}  // namespace warpwatch::harness
