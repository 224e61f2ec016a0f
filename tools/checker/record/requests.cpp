// A GPU runs an instruction for a whole warp at once; here the lanes run one after another. So the
// lanes that run the same instruction, in the same pass of every loop, are joined into one request.
#include <algorithm>
#include <unordered_map>

#include "checker/record/record.hpp"

namespace gpulearn::checker::record {
namespace {

// A request that later lanes may still join. Lane l is at base + l * stride, unless it is
// scattered.
struct OpenRequest {
  std::uint64_t key;  // A hash of the instruction and the passes.
  Address base;
  std::int32_t stride = 0;
  std::uint32_t lanes = 0;
  std::uint32_t scattered = 0;  // 1 + its place in WarpLog::scattered.
  std::uint32_t earlier = 0;    // 1 + the place of the last one before it with the same key.
  int pass;
  std::uint16_t origin;
  std::uint8_t bytes;
  Op op;
};

// Past this many open requests, about 1.3 GB, they are closed early and the counts are too high.
constexpr std::size_t most_open = std::size_t{1} << 25;
constexpr std::size_t scattered_weight = 6;

struct WarpLog {
  std::vector<OpenRequest> requests;
  std::vector<std::array<Address, 32>> scattered;
  std::array<std::uint32_t, 32> expected{};  // For each lane, the request after its last.
  unsigned lanes = 0;                        // Those that have made a request.
  unsigned working = 0;                      // Those that have touched global memory in this block.
  // For lanes that stray from the others' path: the last request with each key, of the first
  // `indexed`.
  std::unordered_map<std::uint64_t, std::uint32_t> last_with_key;
  std::uint32_t indexed = 0;
};

struct Logs {
  std::array<WarpLog, 32> warps;
  std::size_t open = 0;
  unsigned used = 0;  // A bit for each warp with open requests.
};

// A block that waits for another keeps its own core, and so its own requests.
thread_local Logs* logs = nullptr;

void measure(Request& request) {
  const Address sector = request.addresses[0] & ~Address{31};
  Address lowest = request.addresses[0];
  Address highest = lowest;
  std::uint64_t shape = request.lanes;
  for (unsigned i = 0; i < request.count; ++i) {
    const Address address = request.addresses[i];
    lowest = std::min(lowest, address);
    highest = std::max(highest, address);
    shape += mix(std::uint64_t{i} << 56, address - sector) * 0xbf58476d1ce4e5b9;
  }
  request.lowest = lowest;
  request.highest = highest;
  request.shape = shape;
}

void expand(const WarpLog& log, const OpenRequest& open, Request& request) {
  request.origin = open.origin;
  request.op = open.op;
  request.bytes = open.bytes;
  request.pass = open.pass;
  request.lanes = open.lanes;
  unsigned count = 0;
  for (unsigned lanes = open.lanes; lanes != 0; lanes &= lanes - 1) {
    const int lane = __builtin_ctz(lanes);
    request.addresses[count++] = open.scattered != 0 ? log.scattered[open.scattered - 1][lane]
                                                     : open.base + lane * Address(open.stride);
  }
  request.count = count;
  if (open.scattered != 0) return measure(request);
  const auto [lowest, highest] = std::minmax(request.addresses[0], request.addresses[count - 1]);
  request.lowest = lowest;
  request.highest = highest;
  request.shape = mix(mix(open.lanes, open.stride), request.addresses[0] % 32);
}

// Each lane may have chosen another array.
[[gnu::noinline]] void add_lane_by_lane(const Request& request) {
  Request single = request;
  single.count = 1;
  unsigned lanes = request.lanes;
  for (unsigned i = 0; i < request.count; ++i, lanes &= lanes - 1) {
    single.lanes = lanes & -lanes;
    single.addresses[0] = single.lowest = single.highest = request.addresses[i];
    coverage::add(*buffer_near(single.lowest), single);
    trace::add(*buffer_near(single.lowest), single);
  }
}

[[gnu::noinline]] void close_warp(unsigned warp) {
  const sim::Unobserved unobserved;
  WarpLog& log = logs->warps[warp];
  Request request;
  request.warp = warp;
  const unsigned worked = log.working;
  activity.signature = mix(mix(activity.signature, block->number * 32 + warp), phase);
  for (const OpenRequest& open : log.requests) {
    expand(log, open, request);
    activity.signature = mix(mix(activity.signature, open.key + request.shape), request.lowest);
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
  activity.working_threads += __builtin_popcount(log.working & ~worked);
  logs->open -= log.requests.size() + log.scattered.size() * scattered_weight;
  logs->used &= ~(1U << warp);
  log.requests.clear();
  log.scattered.clear();
  log.expected = {};
  log.lanes = 0;
  if (std::exchange(log.indexed, 0) != 0) log.last_with_key = {};
}

// The earliest request with this key that `lane` has not joined, or the end.
std::size_t find_request(WarpLog& log, std::uint64_t key, unsigned lane) {
  std::vector<OpenRequest>& requests = log.requests;
  const auto lacks_lane = [&](std::size_t i) { return (requests[i].lanes >> lane & 1) == 0; };
  // A lane mostly skips just a few, and a short list is quicker to search than to index.
  const bool is_short = requests.size() <= 24;
  const std::size_t from = is_short ? 0 : log.expected[lane];
  for (std::size_t i = from; i < std::min(from + 24, requests.size()); ++i) {
    if (requests[i].key == key && lacks_lane(i)) return i;
  }
  if (is_short) return requests.size();
  for (; log.indexed < requests.size(); ++log.indexed) {
    OpenRequest& request = requests[log.indexed];
    request.earlier = std::exchange(log.last_with_key[request.key], log.indexed + 1);
  }
  const auto last = log.last_with_key.find(key);
  std::size_t found = requests.size();
  for (std::uint32_t link = last != log.last_with_key.end() ? last->second : 0;
       link != 0 && lacks_lane(link - 1); link = requests[link - 1].earlier)
    found = link - 1;
  return found;
}

// For a lane that is off the request's stride.
[[gnu::noinline]] void join_out_of_step(WarpLog& log, OpenRequest& request, unsigned lane,
                                        Address address) {
  const sim::Unobserved unobserved;
  if ((request.lanes & (request.lanes - 1)) == 0) {
    const int other = __builtin_ctz(request.lanes);
    const auto gap = static_cast<long long>(address - request.base);
    const int apart = static_cast<int>(lane) - other;
    const long long stride = apart == 1 ? gap : gap / apart;
    if (stride * apart == gap && stride == static_cast<std::int32_t>(stride)) {
      request.stride = static_cast<std::int32_t>(stride);
      request.base -= other * stride;
      return;
    }
  }
  auto& addresses = log.scattered.emplace_back();
  for (unsigned i = 0; i < 32; ++i) addresses[i] = request.base + i * Address(request.stride);
  addresses[lane] = address;
  request.scattered = log.scattered.size();
  logs->open += scattered_weight;
}

[[gnu::always_inline]] inline void join(WarpLog& log, std::size_t place, unsigned lane,
                                        Address address) {
  OpenRequest& request = log.requests[place];
  if (request.scattered != 0) {
    log.scattered[request.scattered - 1][lane] = address;
  } else if (request.base + lane * Address(request.stride) != address) {
    join_out_of_step(log, request, lane, address);
  }
  request.lanes |= 1U << lane;
  log.lanes |= 1U << lane;
  log.expected[lane] = place + 1;
}

[[gnu::noinline]] void add_unexpected(Address address, unsigned bytes, Op op, Record record,
                                      std::uint64_t key) {
  const sim::Unobserved unobserved;
  const unsigned warp = record.rank() / 32;
  const unsigned lane = record.rank() % 32;
  WarpLog& log = logs->warps[warp];
  // Until a block has fibers, the threads before this one have ended. A lone thread has no company.
  const bool is_alone = launch->block_size == 1 && logs->open >= 1024;
  if ((!sim::block_has_fibers && log.lanes == 0) || is_alone) close_requests();
  if (logs->open >= most_open) {
    activity.exact = false;
    close_requests();
  }
  const std::size_t place =
      (log.lanes & ~(1U << lane)) == 0 ? log.requests.size() : find_request(log, key, lane);
  if (place == log.requests.size()) {
    log.requests.push_back({key, address, 0, 0, 0, 0, passes[record.rank()].outermost,
                            static_cast<std::uint16_t>(record.origin()),
                            static_cast<std::uint8_t>(bytes), op});
    ++logs->open;
    logs->used |= 1U << warp;
  }
  join(log, place, lane, address);
}

[[gnu::always_inline]] inline void add(Address address, unsigned bytes, Op op, Record record,
                                       std::uint64_t piece) {
  const unsigned rank = record.rank();
  const unsigned lane = rank % 32;
  const std::uint64_t key =
      passes[rank].all + (piece << 24 | record.origin() << 8 | bytes << 2 | static_cast<int>(op));
  WarpLog& log = logs->warps[rank / 32];
  const std::size_t place = log.expected[lane];
  const OpenRequest* request = log.requests.data() + place;
  if (request != log.requests.data() + log.requests.size() && request->key == key &&
      (request->lanes >> lane & 1) == 0)
    return join(log, place, lane, address);
  add_unexpected(address, bytes, op, record, key);
}

}  // namespace

void word_access(Address address, Op op, Record record) { add(address, 4, op, record, 0); }

void access(const Buffer& buffer, const Access& access, Record record) {
  // A GPU moves 1, 2, 4, 8 or 16 aligned bytes at a time, and a struct only as it is aligned.
  const bool whole_element = access.bytes == buffer.element_bytes && access.atomic == nullptr;
  const std::size_t aligned = whole_element ? buffer.element_alignment : 0;
  const unsigned bytes = 1U << __builtin_ctzll(access.bytes | access.address | aligned | 16);
  const Op op = access.atomic != nullptr ? Op::atomic : access.writes ? Op::write : Op::read;
  for (std::size_t offset = 0; offset < access.bytes; offset += bytes)
    add(access.address + offset, bytes, op, record, offset);
}

void begin_block() {
  if (logs == nullptr) logs = new Logs;
  for (unsigned warp = 0; warp * 32 < launch->block_size; ++warp) logs->warps[warp].working = 0;
  phase = 0;
  reset_loops();
  trace::begin_block();
}

void close_requests() {
  while (logs != nullptr && logs->used != 0) close_warp(__builtin_ctz(logs->used));
}

}  // namespace gpulearn::checker::record
