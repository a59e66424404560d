#include "output/chrome_trace.hpp"

#include <gtest/gtest.h>

namespace warpwatch::harness {
namespace {

using namespace std::chrono_literals;

TEST(Timeline, WorkThatTakesTurnsStartsWhenTheOneBeforeEnds) {
  std::vector<Activity> activities{{"copy", Sharing::takes_turns, 2, 1us, 20us},
                                   {"copy", Sharing::takes_turns, 1, 0us, 10us},
                                   {"kernel", Sharing::overlaps, 1, 10us, 30us},
                                   {"kernel", Sharing::overlaps, 2, 20us, 40us}};
  remove_queueing_time(activities);
  EXPECT_EQ(activities[1].lane, 2);
  EXPECT_EQ(activities[1].start, 10us);
  EXPECT_EQ(activities[3].start, 20us);
}

TEST(Timeline, NamesStayText) {
  const std::string json =
      chrome_trace({{"a\"b\n", 5us, 4us, {{"c\\", Sharing::overlaps, 1, 1us, 3us}}}});
  EXPECT_NE(json.find(R"("name": "a\"b ")"), std::string::npos);
  EXPECT_NE(json.find(R"("name": "c\\", "pid": 1, "tid": 1, "cat": "activity", "ts": 1.000)"),
            std::string::npos);
}

}  // namespace
}  // namespace warpwatch::harness
