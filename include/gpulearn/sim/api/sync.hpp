// How the threads of a block and the lanes of a warp meet: barriers, shuffles and votes.
#pragma once

#include <gpulearn/sim/api/bits.hpp>
#include <gpulearn/sim/api/device_facts.hpp>
#include <gpulearn/sim/engine.hpp>

#include <cstdint>
#include <type_traits>

namespace gpulearn::detail::sim {

inline unsigned thread_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
inline unsigned lane_id() { return thread_rank() % warpSize; }

// The count starts again, since a copy of it on the stack would make a spinning thread look busy.
inline void may_be_spinning() {
  may_have_waited = true;
  if (++possible_spins < 16) return;
  possible_spins = 0;
  let_others_run();
}

[[gnu::always_inline]] inline void prefetch_later_stack(const Turn* turn) {
  const Turn* next = turn->next;
  if (next == nullptr || next->next == nullptr) return;
  prefetch_stack(next->next->context);
  // Turns usually lie in a row, one way or the other. It does no harm to fetch a wrong address.
  const auto here = reinterpret_cast<std::uintptr_t>(turn);
  const std::uintptr_t step = reinterpret_cast<std::uintptr_t>(next) - here;
  __builtin_prefetch(reinterpret_cast<const void*>(here + 8 * step));
}

[[gnu::always_inline]] inline Handover pass_core_on() {
  Turn* self = current_turn;
  Turn* next = current_turn = self->next;
  threadIdx = next->index;
  return {&self->context, &next->context};
}

// Only the first thread to arrive and the last go to the scheduler. Their turns have no `next`.
[[gnu::always_inline]] inline void wait_at_barrier(Site site) {
  Handover handover{};
  if (__builtin_expect(current_turn->next != nullptr, true)) {
    handover = pass_core_on();
  } else {
    handover = arrive_at_barrier(false, site);
    if (handover.from == handover.to) return;
  }
  switch_fibers(handover);
}

// The lanes in `mask` that are still running, and whose `vote` is true.
inline unsigned ballot(unsigned mask, bool vote, Site site) {
  return static_cast<unsigned>(meet_warp({WarpOp::ballot, mask, vote ? 1U : 0U, 0}, site));
}

// A shuffle splits the warp into segments of `width` lanes. These give the lane to read from.
struct Segment {
  explicit Segment(int width) : inside(static_cast<unsigned>(width - 1) % warpSize) {}
  unsigned at(int source) const { return first() | (static_cast<unsigned>(source) & inside); }
  unsigned up(unsigned by) const {
    return by % warpSize <= lane - first() ? lane - by % warpSize : lane;
  }
  unsigned down(unsigned by) const { return unless_past_end(lane + by % warpSize); }
  unsigned flipped(int bits) const {
    return unless_past_end(lane ^ (static_cast<unsigned>(bits) % warpSize));
  }

 private:
  unsigned first() const { return lane & ~inside; }
  unsigned unless_past_end(unsigned source) const {
    return source <= (lane | inside) ? source : lane;
  }
  unsigned lane = lane_id();
  unsigned inside;
};

// Small integers travel as int, as they do through CUDA's overloads.
template <class T>
using Shuffled = decltype(+T{});

template <class T>
Shuffled<T> shuffle(unsigned mask, T value, unsigned source, Site site) {
  static_assert(std::is_arithmetic_v<Shuffled<T>> && sizeof(T) <= 8,
                "gpulearn: a shuffle moves one number, so shuffle a struct one member at a time");
  const auto bits = bits_as<std::uint64_t>(Shuffled<T>{+value});
  return bits_as<Shuffled<T>>(meet_warp({WarpOp::shuffle, mask, bits, source}, site));
}

// Folds `value` over the running lanes of `mask`, in lane order.
template <class T, class Op>
T fold_lanes(unsigned mask, T value, Op op, Site site) {
  unsigned lanes = ballot(mask, true, site);
  T total = shuffle(mask, value, static_cast<unsigned>(__builtin_ctz(lanes)), site);
  while ((lanes &= lanes - 1) != 0) {
    total = op(total, shuffle(mask, value, static_cast<unsigned>(__builtin_ctz(lanes)), site));
  }
  return total;
}

}  // namespace gpulearn::detail::sim

// Each function below ends in this parameter, so that a deadlock can name its line.
#define GPULEARN_SIM_SITE gpulearn::detail::sim::Site site = {}

// In a checked build a Site would be kept on the stack, which costs more than the barrier.
[[gnu::always_inline]] inline void __syncthreads(const char* file = __builtin_FILE(),
                                                 int line = __builtin_LINE(), int place = 0) {
  namespace sim = gpulearn::detail::sim;
  if (!sim::observed) return sim::wait_at_barrier({file, line});
#ifdef __clang__  // It would instrument the Handover, when the next thread has the turn already.
  sim::wait_at_observed_barrier(file, line, place);
#else
  sim::hand_over(sim::arrive_at_observed_barrier(file, line, place));
#endif
}
inline int __syncthreads_count(int vote, GPULEARN_SIM_SITE) {
  return gpulearn::detail::sim::vote_at_barrier(vote != 0, site).votes;
}
inline int __syncthreads_or(int vote, GPULEARN_SIM_SITE) {
  return static_cast<int>(__syncthreads_count(vote, site) != 0);
}
inline int __syncthreads_and(int vote, GPULEARN_SIM_SITE) {
  const auto result = gpulearn::detail::sim::vote_at_barrier(vote != 0, site);
  return static_cast<int>(result.votes == result.arrived);
}

template <class = void>
int syncthreads_count(bool vote, GPULEARN_SIM_SITE) {
  return __syncthreads_count(static_cast<int>(vote), site);
}
template <class = void>
bool syncthreads_or(bool vote, GPULEARN_SIM_SITE) {
  return __syncthreads_or(static_cast<int>(vote), site) != 0;
}
template <class = void>
bool syncthreads_and(bool vote, GPULEARN_SIM_SITE) {
  return __syncthreads_and(static_cast<int>(vote), site) != 0;
}

inline void __syncwarp(unsigned mask = 0xffffffff, GPULEARN_SIM_SITE) {
  gpulearn::detail::sim::meet_warp({gpulearn::detail::sim::WarpOp::sync, mask, 0, 0}, site);
}

// The lanes that reach this line together, once the rest of the warp can go no further.
inline unsigned __activemask(GPULEARN_SIM_SITE) {
  namespace sim = gpulearn::detail::sim;
  return static_cast<unsigned>(sim::meet_warp({sim::WarpOp::converge, 0xffffffff, 0, 0}, site));
}

inline unsigned __ballot_sync(unsigned mask, int vote, GPULEARN_SIM_SITE) {
  return gpulearn::detail::sim::ballot(mask, vote != 0, site);
}
inline int __any_sync(unsigned mask, int vote, GPULEARN_SIM_SITE) {
  return static_cast<int>(gpulearn::detail::sim::ballot(mask, vote != 0, site) != 0);
}
inline int __uni_sync(unsigned mask, int vote, GPULEARN_SIM_SITE) {
  const unsigned yes = __ballot_sync(mask, vote, site);
  return static_cast<int>(__ballot_sync(mask, static_cast<int>(vote == 0), site) == 0 || yes == 0);
}
inline int __all_sync(unsigned mask, int vote, GPULEARN_SIM_SITE) {
  return static_cast<int>(gpulearn::detail::sim::ballot(mask, vote == 0, site) == 0);
}

template <class T>
unsigned __match_any_sync(unsigned mask, T value, GPULEARN_SIM_SITE) {
  namespace sim = gpulearn::detail::sim;
  const auto bits = sim::bits_as<std::uint64_t>(value);
  return static_cast<unsigned>(sim::meet_warp({sim::WarpOp::match, mask, bits, 0}, site));
}
template <class T>
unsigned __match_all_sync(unsigned mask, T value, int* all_equal, GPULEARN_SIM_SITE) {
  const unsigned equal = __match_any_sync(mask, value, site);
  *all_equal = static_cast<int>(equal == __ballot_sync(mask, 1, site));
  return *all_equal != 0 ? mask : 0;
}

// Each shuffle, and its form from before CUDA 9, which has no mask.
#define GPULEARN_SIM_SHUFFLE(name, Operand, rule)                                 \
  template <class T>                                                              \
  auto name##_sync(unsigned mask, T value, Operand operand, int width = warpSize, \
                   GPULEARN_SIM_SITE) {                                           \
    namespace sim = gpulearn::detail::sim;                                        \
    return sim::shuffle(mask, value, sim::Segment(width).rule(operand), site);    \
  }                                                                               \
  template <class T>                                                              \
  GPULEARN_SIM_REMOVED(#name "_sync")                                             \
  auto name(T value, Operand operand, int width = warpSize, GPULEARN_SIM_SITE) {  \
    return name##_sync(__activemask(site), value, operand, width, site);          \
  }
GPULEARN_SIM_SHUFFLE(__shfl, int, at)
GPULEARN_SIM_SHUFFLE(__shfl_up, unsigned, up)
GPULEARN_SIM_SHUFFLE(__shfl_down, unsigned, down)
GPULEARN_SIM_SHUFFLE(__shfl_xor, int, flipped)
#undef GPULEARN_SIM_SHUFFLE

GPULEARN_SIM_REMOVED("__ballot_sync") inline unsigned __ballot(int vote, GPULEARN_SIM_SITE) {
  return __ballot_sync(__activemask(site), vote, site);
}
GPULEARN_SIM_REMOVED("__any_sync") inline int __any(int vote, GPULEARN_SIM_SITE) {
  return __any_sync(__activemask(site), vote, site);
}
GPULEARN_SIM_REMOVED("__all_sync") inline int __all(int vote, GPULEARN_SIM_SITE) {
  return __all_sync(__activemask(site), vote, site);
}

#define GPULEARN_SIM_REDUCE(name, T, combined)                                 \
  inline T name(unsigned mask, T value, GPULEARN_SIM_SITE) {                   \
    return gpulearn::detail::sim::fold_lanes(                                  \
        mask, value, [](T a, T b) { return static_cast<T>(combined); }, site); \
  }
GPULEARN_SIM_REDUCE(__reduce_add_sync, int, 0LL + a + b)
GPULEARN_SIM_REDUCE(__reduce_add_sync, unsigned, a + b)
GPULEARN_SIM_REDUCE(__reduce_min_sync, int, b < a ? b : a)
GPULEARN_SIM_REDUCE(__reduce_min_sync, unsigned, b < a ? b : a)
GPULEARN_SIM_REDUCE(__reduce_max_sync, int, b > a ? b : a)
GPULEARN_SIM_REDUCE(__reduce_max_sync, unsigned, b > a ? b : a)
GPULEARN_SIM_REDUCE(__reduce_and_sync, unsigned, (a & b))
GPULEARN_SIM_REDUCE(__reduce_or_sync, unsigned, a | b)
GPULEARN_SIM_REDUCE(__reduce_xor_sync, unsigned, a ^ b)
#undef GPULEARN_SIM_REDUCE
#undef GPULEARN_SIM_SITE
