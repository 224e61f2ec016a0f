// A GPU runs an instruction for a whole warp at once; here the lanes run one after another. So the
// lanes that run the same instruction, in the same pass of every loop, are joined into one request.
// This is the part that runs at every access, and so has to inline.
#pragma once

#include "checker/record/record.hpp"

namespace gpulearn::checker::record {

// What an instruction does, in one word, which is quick to pass and to compare.
class Action {
 public:
  Action() = default;
  Action(unsigned origin, unsigned bytes, Op op)
      : bits_(origin << 8 | bytes << 2 | static_cast<unsigned>(op)) {}

  unsigned bits() const { return bits_; }
  unsigned origin() const { return bits_ >> 8; }
  unsigned bytes() const { return bits_ >> 2 & 63; }
  Op op() const { return static_cast<Op>(bits_ & 3); }

 private:
  unsigned bits_ = 0;
};

// A request that later lanes may still join. Lane l is at base + l * stride, unless the request is
// scattered: then `base` is its place in a list of addresses, and that sum is no buffer's address.
struct OpenRequest {
  bool is_scattered() const { return stride == scattered; }
  std::uint64_t layout() const { return std::uint64_t{lanes} << 32 | std::uint32_t(stride); }

  static constexpr std::int32_t scattered = INT32_MIN;
  std::uint64_t key = 0;  // A hash of the instruction and the passes.
  Address base = 0;
  std::int32_t stride = 0;
  std::uint32_t lanes = ~0U;
  int pass = 0;
  Action action;
};

// No lane can join it.
inline OpenRequest no_request;

struct ThreadState {
  OpenRequest* expected = &no_request;  // The request after its last.
  std::uint64_t passes = 0;     // A hash of the pass that it is in, for each loop around it.
  std::uint64_t pass_step = 0;  // What a pass of the innermost adds to that.
  unsigned depth = 0;           // How many loops those are.
  int outermost_pass = -1;
};

// By rank. A block that waits for another keeps its own core, and so its own threads.
inline thread_local ThreadState* thread_states = nullptr;

void join_out_of_step(Address address, unsigned rank, OpenRequest& request);
void add_unexpected(Address address, unsigned rank, std::uint64_t key, Action action);

[[gnu::always_inline]] inline void join(Address address, unsigned rank, OpenRequest& request) {
  const unsigned lane = rank % 32;
  if (request.base + lane * Address(request.stride) != address)
    return join_out_of_step(address, rank, request);
  request.lanes |= 1U << lane;
}

// `piece` tells apart the parts of an access that a GPU would split.
[[gnu::always_inline]] inline void add_access(Address address, unsigned rank, Action action,
                                              std::uint64_t piece = 0) {
  ThreadState& thread = thread_states[rank];
  const std::uint64_t key = thread.passes + (piece << 24 | action.bits());
  OpenRequest& request = *thread.expected;
  if (request.key != key || (request.lanes >> rank % 32 & 1) != 0)
    return add_unexpected(address, rank, key, action);
  ++thread.expected;
  join(address, rank, request);
}

}  // namespace gpulearn::checker::record
