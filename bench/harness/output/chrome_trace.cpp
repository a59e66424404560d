#include "output/chrome_trace.hpp"

#include "text/text.hpp"

namespace warpwatch::harness {
namespace {

double microseconds(Nanoseconds time) { return time.count() / 1000; }

std::string name_event(const char* kind, int process, int lane, const std::string& name) {
  return formatted(R"({{"ph": "M", "name": "{}", "pid": {}, "tid": {}, "args": {{"name": {}}}}})",
                   kind, process, lane, in_quotes(name));
}

std::string bar_event(const char* category, int process, const Activity& activity,
                      const std::string& arguments = "") {
  return formatted(R"({{"ph": "X", "name": {}, "pid": {}, "tid": {}, "cat": "{}", )"
                   R"("ts": {:.3f}, "dur": {:.3f}, "args": {{{}}}}})",
                   in_quotes(activity.name), process, activity.lane, category,
                   microseconds(activity.start), microseconds(activity.end - activity.start),
                   arguments);
}

}  // namespace

std::string chrome_trace(const std::vector<Timeline>& timelines) {
  std::vector<std::string> events;
  int process = 0;
  for (const Timeline& timeline : timelines) {
    events.push_back(name_event("process_name", ++process, 0, timeline.case_name));
    events.push_back(name_event("thread_name", process, 0, "whole pass"));
    events.push_back(
        bar_event("pass", process, {"recorded pass", Sharing::overlaps, 0, {}, timeline.recorded},
                  formatted(R"("undisturbed_us": {:.3f})", microseconds(timeline.undisturbed))));
    int lanes = 0;
    for (const Activity& activity : timeline.activities) {
      while (lanes < activity.lane) {
        ++lanes;
        events.push_back(name_event("thread_name", process, lanes, formatted("stream {}", lanes)));
      }
      events.push_back(bar_event("activity", process, activity));
    }
  }
  return formatted("{{\"traceEvents\": [\n{}\n]}}\n", join(events, ",\n"));
}

}  // namespace warpwatch::harness
