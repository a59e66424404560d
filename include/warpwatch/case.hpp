#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <warpwatch/axis.hpp>
#include <warpwatch/compare.hpp>
#include <warpwatch/gpu.hpp>
#include <warpwatch/random.hpp>
#include <warpwatch/stream.hpp>

namespace warpwatch {

namespace harness {
struct CaseState;
}

// Whether traced activities of one name can run at the same time, as small kernels do, or one after
// another, as copies in one direction do.
enum class Sharing { overlaps, takes_turns };

// One pass of one case. A variant allocates, sets any reset, check and counters, and calls time()
// once.
class Case : public Combination {
 public:
  explicit Case(harness::CaseState& state);

  [[nodiscard]] const Gpu& gpu() const;

  // The stream that the body will get.
  [[nodiscard]] cudaStream_t stream() const;

  // An array from fill_random(). A variant's first input has the seed 1, its second 2, and so on,
  // so variants that ask in the same order get the same numbers.
  template <class T, Memory memory = Memory::device>
  [[nodiscard]] Array<T, memory> input(std::size_t size, std::optional<Between> interval = {}) {
    Array<T, memory> array(size);
    fill_random(array, next_seed(), interval);
    return array;
  }

  // An array that starts as NaN, and is checked against that of the group's reference variant.
  // A relative tolerance applies to the expected element's magnitude plus a typical one's. The
  // default suits the type.
  template <class T, Memory memory = Memory::device>
  [[nodiscard]] Array<T, memory> output(std::size_t size, std::optional<Tolerance> tolerance = {}) {
    Array<T, memory> array(size);
    detail::poison(memory, array.data(), array.bytes());
    output(array, tolerance);
    return array;
  }

  // The same check for memory that exists already, and keeps its contents.
  void output(const Elements& elements, std::optional<Tolerance> tolerance = {});

  // What one call of the body moves or does, reported as a rate and as a share of
  // `peak_per_second`. On the device clock the peak for bytes is DRAM's, if they come from there
  // and no other is given.
  void bytes(double count, double peak_per_second = 0);
  void items(double count, double peak_per_second = 0);

  // The arithmetic in one call, with a multiply-add as two, reported as FLOP/s and as a share of
  // the GPU's peak for `type`: "tf32", or a name that type_name() gives. By default that is the
  // value of the axis `type`, or else "f32".
  void flops(double count, std::string type = {});

  // Runs untimed before every call of the body, and before the L2 flush. Several run in order.
  void reset(Body reset);

  // Runs after the body's first call and after its last sample, with the GPU idle. It fails the
  // case by throwing or by returning false. Several run in order.
  template <class Check>
  void check(Check is_right) {
    set_check([is_right = std::move(is_right)]() mutable {
      using Result = decltype(is_right());
      if constexpr (std::is_void_v<Result>) {
        is_right();
      } else {
        static_assert(std::is_same_v<Result, bool>, "a check returns bool, or throws");
        if (!is_right()) throw WrongAnswer("the check returned false");
      }
    });
  }

  // For a body that leaves work running on purpose, or that must never be stream-captured.
  void skip_inspection();

  // Warms up, samples the body on the variant's clock, and returns this pass's time.
  Nanoseconds time(const Body& body);

  // In place of time(), for times that only the variant can take, such as another process's. There
  // is no warm-up. A row's passes together take at least `samples` samples, unless
  // --benchmark_min_time is given.
  Nanoseconds time_reported(int samples, const std::function<Nanoseconds()>& take_sample);

  // Briefly times another body, such as one stage of the work, for a counter. It runs no reset,
  // flush, check or inspection, and falls back from the device clock to span if the body waits for
  // the GPU.
  [[nodiscard]] Nanoseconds measure(Clock clock, const Body& body) const;

  void counter(const std::string& name, double value);

  // Inside a body on the host clock: the time since the body or the last lap began becomes the
  // counter `name`.
  void lap(std::string_view name);

  // Inside a body: runs `queue`, and shows what it queued on `stream` as a bar of --timeline.
  template <class Queue>
  void trace(cudaStream_t stream, std::string_view name, Sharing sharing, Queue&& queue) {
    begin_activity(stream, name, sharing);
    std::forward<Queue>(queue)();
    end_activity(stream);
  }

 private:
  std::uint64_t next_seed();
  void set_check(std::function<void()> check);
  void begin_activity(cudaStream_t stream, std::string_view name, Sharing sharing);
  void end_activity(cudaStream_t stream);

  harness::CaseState& state_;
};

}  // namespace warpwatch
