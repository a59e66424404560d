// Takes the selected cases through their passes, and keeps the run's record.
#pragma once

#include <deque>
#include <optional>
#include <random>
#include <set>
#include <vector>

#include "cases/run_record.hpp"
#include "cases/selection.hpp"
#include "driver/passes/baton.hpp"
#include "driver/passes/contests.hpp"
#include "driver/passes/layout.hpp"
#include "driver/passes/plan.hpp"
#include "driver/passes/venue.hpp"

namespace warpwatch::harness {

class Passes {
 public:
  // Opens the GPU if a case needs it. The arguments must outlive the object.
  Passes(const Options& options, const Selection& selection, RunRecord& record);

  // Goes on with the run until this case has had its last pass, or the run has stopped.
  const CaseHistory& finish(const CaseSpec& spec);

 private:
  struct CaseProgress {
    CaseHistory* history;
    Readings readings{};
    std::optional<Timeline> timeline{};
    std::optional<Obstacle> known_obstacle{};
    std::vector<KernelFacts> kernels{};
    bool has_lost = false;  // it rests, and comes back if its rival fails or slows
    bool is_finished = false;
  };

  struct Attempt {
    Outcome outcome;
    bool has_sampled;  // known only in turns
  };

  [[nodiscard]] std::optional<int> shared_core() const;
  void end_step();
  void meet_other_side();
  void open();
  void begin_pass();
  void take_next_visit();
  void visit(std::size_t case_index);
  [[nodiscard]] PassRequest request_for(std::size_t case_index) const;
  Attempt attempt(std::size_t case_index);
  bool is_crowded_out(std::size_t case_index, const Attempt& failed);
  void keep(Outcome outcome, std::size_t case_index);
  void note_unsupported(CaseHistory& history, const std::string& reason);
  void conclude(CaseProgress& progress);
  void stop(const std::string& why);
  void until_stopped(const std::function<void()>& work);

  const Options& options_;
  const Selection& selection_;
  RunRecord& record_;
  std::vector<CaseProgress> progress_;  // in the selection's order
  std::map<const CaseSpec*, std::size_t> index_of_;

  std::optional<Baton> baton_;
  Venue venue_;
  std::optional<PassLayout> layout_;
  std::optional<PassPlan> plan_;
  std::optional<Contests> contests_;  // unless the flags fix the passes
  std::set<std::string> reasons_given_;
  std::deque<std::size_t> visits_left_;  // the cases that the present pass has yet to take
  std::size_t visits_in_pass_ = 0;
  Nanoseconds elapsed_{};  // without the time that plain cases take
  std::mt19937 shuffler_{std::random_device{}()};
};

}  // namespace warpwatch::harness
