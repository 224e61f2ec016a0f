#include "checker/record/requests.hpp"

#include <algorithm>
#include <utility>

namespace gpulearn::checker::record {
namespace {

// Past this many open requests, about 1.3 GB, they are closed early and the counts are too high.
constexpr std::size_t most_open = std::size_t{1} << 25;
constexpr std::size_t scattered_weight = 6;

void measure_scattered(Request& request) {
  const unsigned first = __builtin_ctz(request.lanes);
  const Address start = request.scattered[first];
  Address lowest = start;
  Address highest = start;
  std::uint64_t shape = request.lanes;
  for (unsigned lanes = request.lanes; lanes != 0; lanes &= lanes - 1) {
    const Address address = request.scattered[__builtin_ctz(lanes)];
    lowest = std::min(lowest, address);
    highest = std::max(highest, address);
    shape += mix(std::uint64_t{lanes} << 32, address - start) * 0xbf58476d1ce4e5b9;
  }
  request.lowest = lowest;
  request.highest = highest;
  request.shape = shape;
}

Request closed(const WarpLog& log, const OpenRequest& open, unsigned warp) {
  Request request{open.origin, open.op,    open.bytes, warp,
                  open.pass,   open.lanes, open.base,  open.stride};
  if (open.scattered != 0) {
    request.scattered = log.scattered[open.scattered - 1].data();
    measure_scattered(request);
    return request;
  }
  const Address first = request.address_of(__builtin_ctz(open.lanes));
  const Address last = request.address_of(31 - __builtin_clz(open.lanes));
  request.lowest = std::min(first, last);
  request.highest = std::max(first, last);
  request.shape = mix(std::uint64_t{open.lanes} << 32, static_cast<std::uint32_t>(open.stride));
  return request;
}

// Each lane may have chosen another array.
[[gnu::noinline]] void add_lane_by_lane(const Request& request) {
  Request single = request;
  request.for_each_lane([&](unsigned lane, Address address) {
    single.lanes = 1U << lane;
    single.lowest = single.highest = address;
    coverage::add(*buffer_near(address), single);
    trace::add(*buffer_near(address), single);
  });
}

[[gnu::noinline]] void close_warp(unsigned warp) {
  WarpLog& log = block_log->warps[warp];
  const unsigned worked = log.working;
  std::uint64_t signature = mix(mix(activity.signature, block->number * 32 + warp), phase);
  for (std::size_t i = 0; i < log.size(); ++i) {
    const Request request = closed(log, log.requests[i], warp);
    signature = mix(mix(signature, log.requests[i].key + request.shape), request.lowest);
    const Buffer& buffer = *buffer_near(request.lowest);
    if (!buffer.is_shared()) log.working |= request.lanes;
    if (!buffer.is_constant) counters::add(buffer, request);
    if (buffer.range.contains(request.highest)) {
      coverage::add(buffer, request);
      trace::add(buffer, request);
    } else {
      add_lane_by_lane(request);
    }
  }
  activity.signature = signature;
  if (log.working != worked) activity.working_threads += __builtin_popcount(log.working & ~worked);
  block_log->open -= log.size() + log.scattered.size() * scattered_weight;
  block_log->used &= ~(1U << warp);
  log.requests.erase(log.requests.begin(), log.requests.end() - 1);
  log.scattered.clear();
  log.starters = 0;
  if (std::exchange(log.indexed, 0) != 0) log.last_with_key = {};
  for (unsigned lane = 0; lane < 32; ++lane) block_log->threads[warp * 32 + lane].expected = 0;
}

// The earliest request with this key that `lane` has not joined, or the stop.
std::size_t find_request(WarpLog& log, std::uint64_t key, unsigned lane, std::size_t expected) {
  std::vector<OpenRequest>& requests = log.requests;
  const auto lacks_lane = [&](std::size_t i) { return (requests[i].lanes >> lane & 1) == 0; };
  // A lane mostly skips just a few, and a short list is quicker to search than to index.
  const bool is_short = log.size() <= 24;
  const std::size_t from = is_short ? 0 : expected;
  for (std::size_t i = from; i < std::min(from + 24, log.size()); ++i) {
    if (requests[i].key == key && lacks_lane(i)) return i;
  }
  if (is_short) return log.size();
  for (; log.indexed < log.size(); ++log.indexed) {
    OpenRequest& request = requests[log.indexed];
    request.earlier = std::exchange(log.last_with_key[request.key], log.indexed + 1);
  }
  const auto last = log.last_with_key.find(key);
  std::size_t found = log.size();
  for (std::uint32_t link = last != log.last_with_key.end() ? last->second : 0;
       link != 0 && lacks_lane(link - 1); link = requests[link - 1].earlier)
    found = link - 1;
  return found;
}

}  // namespace

// A second lane sets the stride. A later one that is off the stride scatters the request.
void join_out_of_step(WarpLog& log, OpenRequest& request, unsigned lane, Address address) {
  const unsigned others = std::exchange(request.lanes, request.lanes | 1U << lane);
  if ((others & (others - 1)) == 0) {
    const int other = __builtin_ctz(others);
    const auto gap = static_cast<long long>(address - request.base);
    const int apart = static_cast<int>(lane) - other;
    const long long stride = apart == 1 ? gap : gap / apart;
    if (stride * apart == gap && stride == static_cast<std::int32_t>(stride)) {
      request.stride = static_cast<std::int32_t>(stride);
      request.base -= other * stride;
      return;
    }
  }
  const sim::Unobserved unobserved;
  auto& addresses = log.scattered.emplace_back();
  for (unsigned i = 0; i < 32; ++i) addresses[i] = request.base + i * Address(request.stride);
  addresses[lane] = address;
  request.scattered = log.scattered.size();
  block_log->open += scattered_weight;
}

void add_unexpected(Address address, unsigned bytes, Op op, Record record, std::uint64_t key) {
  const sim::Unobserved unobserved;
  const unsigned warp = record.rank() / 32;
  const unsigned lane = record.rank() % 32;
  WarpLog& log = block_log->warps[warp];
  ThreadState& thread = block_log->threads[record.rank()];
  // Until a block has fibers, the warps before this one have ended. A lone thread has no company.
  const bool is_alone = launch->block_size == 1 && block_log->open >= 1024;
  if ((!sim::block_has_fibers && log.starters == 0) || is_alone) close_requests();
  if (block_log->open >= most_open) {
    activity.exact = false;
    close_requests();
  }
  const bool is_first = (log.starters & ~(1U << lane)) == 0;
  const std::size_t place = is_first ? log.size() : find_request(log, key, lane, thread.expected);
  thread.expected = place + 1;
  if (place < log.size()) return join(log, log.requests[place], lane, address);

  OpenRequest& request = log.requests.back();
  request.key = key;
  request.base = address;
  request.lanes = 1U << lane;
  request.pass = thread.outermost_pass;
  request.origin = record.origin();
  request.bytes = bytes;
  request.op = op;
  log.requests.emplace_back();
  log.starters |= 1U << lane;
  ++block_log->open;
  block_log->used |= 1U << warp;
}

void access(const Buffer& buffer, const Access& access, Record record) {
  // A GPU moves 1, 2, 4, 8 or 16 aligned bytes at a time, and a struct only as it is aligned.
  const bool whole_element = access.bytes == buffer.element_bytes && access.atomic == nullptr;
  const std::size_t aligned = whole_element ? buffer.element_alignment : 0;
  const unsigned bytes = 1U << __builtin_ctzll(access.bytes | access.address | aligned | 16);
  const Op op = access.atomic != nullptr ? Op::atomic : access.writes ? Op::write : Op::read;
  for (std::size_t offset = 0; offset < access.bytes; offset += bytes)
    add_access(access.address + offset, bytes, op, record, offset);
}

void begin_block() {
  if (block_log == nullptr) block_log = new BlockLog;
  for (unsigned warp = 0; warp * 32 < launch->block_size; ++warp)
    block_log->warps[warp].working = 0;
  phase = 0;
  reset_loops();
  trace::begin_block();
}

void close_requests() {
  while (block_log != nullptr && block_log->used != 0) close_warp(__builtin_ctz(block_log->used));
}

}  // namespace gpulearn::checker::record
