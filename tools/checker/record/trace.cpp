// Keeps every access of a launch's first blocks, and of its last, where the spare threads are.
#include <algorithm>

#include "checker/record/record.hpp"

namespace gpulearn::checker::record::trace {
namespace {

constexpr Count most_blocks = 256;
constexpr Count most_threads = 16384;

struct Tracing {
  report::Trace trace;
  std::size_t room = 0;          // In sweeps. The last block may take a quarter more.
  std::size_t before_block = 0;  // The size when the last traced block began.
  bool full = false;
};

// Each warp has its share of the room, so that a long loop is cut at the same pass in all of them.
thread_local std::array<std::size_t, 32> room_of_warp;
thread_local bool tracing_block = false;

bool extend(report::Sweep& sweep, unsigned thread, long long element) {
  if (thread != sweep.thread + sweep.threads) return false;
  if (sweep.threads == 1) sweep.stride = element - sweep.element;
  if (element != sweep.element + sweep.threads * sweep.stride) return false;
  ++sweep.threads;
  return true;
}

[[gnu::noinline]] void add_sweeps(const Buffer& buffer, const Request& request) {
  report::Trace& trace = the<Tracing>().trace;
  const std::size_t before = trace.sweeps.size();
  const std::size_t size = element_size(buffer);
  const auto width = static_cast<unsigned>((request.bytes + size - 1) / size);
  const auto element_at = [&](Address address) {
    return static_cast<long long>((address - buffer.range.start) / size);
  };
  const auto start_sweep = [&](unsigned lane, unsigned threads, long long stride) {
    trace.sweeps.push_back({block->number, request.warp * 32 + lane, threads, buffer.number,
                            request.op, place_of_origin(request.origin), phase, request.pass,
                            element_at(request.address_of(lane)), stride, width});
  };
  const auto step = static_cast<long long>(size);
  if (request.scattered == nullptr && !request.has_gaps() && request.stride % step == 0) {
    start_sweep(__builtin_ctz(request.lanes), __builtin_popcount(request.lanes),
                request.stride / step);
  } else {
    request.for_each_lane([&](unsigned lane, Address address) {
      if (trace.sweeps.size() == before ||
          !extend(trace.sweeps.back(), request.warp * 32 + lane, element_at(address)))
        start_sweep(lane, 1, 0);
    });
  }
  std::size_t& room = room_of_warp[request.warp];
  room -= std::min(room, trace.sweeps.size() - before);
}

}  // namespace

void begin_launch(std::size_t room) { the<Tracing>() = {{}, room}; }

void begin_block() {
  auto& tracing = the<Tracing>();
  report::Trace& trace = tracing.trace;
  const std::size_t size = trace.sweeps.size();
  const std::size_t like_the_last = size - tracing.before_block;
  tracing.full |= trace.cut || size + like_the_last > tracing.room ||
                  trace.blocks.size() == most_blocks ||
                  trace.blocks.size() * launch->block_size >= most_threads;
  const bool is_last = (block->number + 1) * launch->block_size == launch->total_threads;
  const std::size_t limit = is_last ? tracing.room + tracing.room / 4 : tracing.room;
  tracing_block = tracing.room > 0 && (!tracing.full || (is_last && size + like_the_last <= limit));
  if (!tracing_block) return;
  trace.blocks.push_back(block->number);
  tracing.before_block = size;
  room_of_warp.fill((limit - size) / ((launch->block_size + 31) / 32));
}

bool has_room_for(unsigned warp) { return tracing_block && room_of_warp[warp] > 0; }

void add(const Buffer& buffer, const Request& request) {
  if (!tracing_block) return;
  if (room_of_warp[request.warp] > 0) return add_sweeps(buffer, request);
  the<Tracing>().trace.cut = true;
}

report::Trace take() { return std::move(the<Tracing>().trace); }

}  // namespace gpulearn::checker::record::trace
