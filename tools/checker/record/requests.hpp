// A GPU runs an instruction for a whole warp at once; here the lanes run one after another. So the
// lanes that run the same instruction, in the same pass of every loop, are joined into one request.
// This is the part that runs at every access, and so has to inline.
#pragma once

#include <unordered_map>

#include "checker/record/record.hpp"

namespace gpulearn::checker::record {

// A request that later lanes may still join. Lane l is at base + l * stride, unless it is
// scattered.
struct OpenRequest {
  std::uint64_t key = 0;  // A hash of the instruction and the passes.
  Address base = 0;
  std::int32_t stride = 0;
  std::uint32_t lanes = ~0U;
  std::uint32_t scattered = 0;  // 1 + its place in WarpLog::scattered.
  std::uint32_t earlier = 0;    // 1 + the place of the last one before it with the same key.
  int pass = 0;
  std::uint16_t origin = 0;
  std::uint8_t bytes = 0;
  Op op = Op::read;
};

struct alignas(128) WarpLog {
  std::size_t size() const { return requests.size() - 1; }

  std::vector<OpenRequest> requests{1};  // The last is a stop, which no lane can join.
  std::vector<std::array<Address, 32>> scattered;
  unsigned starters = 0;  // The lanes that have started a request.
  unsigned working = 0;   // Those that have touched global memory in this block.
  // For lanes that stray from the others' path: the last request with each key, of the first
  // `indexed`.
  std::uint32_t indexed = 0;
  std::unordered_map<std::uint64_t, std::uint32_t> last_with_key;
};

struct ThreadState {
  std::uint64_t passes = 0;  // A hash of the pass that it is in, for each loop around it.
  unsigned depth = 0;        // How many loops those are.
  int outermost_pass = -1;
  std::uint32_t expected = 0;  // The request after its last.
};

struct BlockLog {
  std::array<ThreadState, 1024> threads;
  std::array<WarpLog, 32> warps;
  std::size_t open = 0;
  unsigned used = 0;  // A bit for each warp with open requests.
};

// A block that waits for another keeps its own core, and so its own log.
inline thread_local BlockLog* block_log = nullptr;

void join_out_of_step(WarpLog& log, OpenRequest& request, unsigned lane, Address address);
void add_unexpected(Address address, unsigned bytes, Op op, Record record, std::uint64_t key);

[[gnu::always_inline]] inline void join(WarpLog& log, OpenRequest& request, unsigned lane,
                                        Address address) {
  if (request.scattered != 0) {
    log.scattered[request.scattered - 1][lane] = address;
  } else if (request.base + lane * Address(request.stride) != address) {
    return join_out_of_step(log, request, lane, address);
  }
  request.lanes |= 1U << lane;
}

// `piece` tells apart the parts of an access that a GPU would split.
[[gnu::always_inline]] inline void add_access(Address address, unsigned bytes, Op op, Record record,
                                              std::uint64_t piece = 0) {
  const unsigned lane = record.rank() % 32;
  ThreadState& thread = block_log->threads[record.rank()];
  WarpLog& log = block_log->warps[record.rank() / 32];
  const std::uint64_t key =
      thread.passes + (piece << 24 | record.origin() << 8 | bytes << 2 | static_cast<int>(op));
  OpenRequest& request = log.requests[thread.expected];
  if (request.key != key || (request.lanes >> lane & 1) != 0)
    return add_unexpected(address, bytes, op, record, key);
  ++thread.expected;
  join(log, request, lane, address);
}

template <Op op>
[[gnu::noinline]] void word_access(Address address, Record record) {
  add_access(address, 4, op, record);
}

}  // namespace gpulearn::checker::record
