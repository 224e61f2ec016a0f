// What each request would cost a GPU: sectors of global memory, or passes over the shared banks.
#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "checker/record/record.hpp"

namespace gpulearn::checker::record::counters {
namespace {

using report::Cost;

// One instruction's requests to one array.
struct Tally {
  report::LineCost line;
  unsigned origin;
  Tally* other_array;
};

// Most of an instruction's requests have one of a few shapes. Each is costed once, and counted.
struct Known {
  std::uint64_t shape = 0;
  Count requests = 0;      // Those that are not in the tally yet.
  Tally* tally = nullptr;  // Null until the running launch has such a request.
  Cost cost;
};

struct Tallies {
  std::deque<Tally> all;
  std::array<Tally*, Record::max_origins> by_origin{};
  std::array<Known, 1024> known{};
  std::vector<Known*> in_use;
};

Cost global_cost(const Buffer& buffer, const Request& request) {
  // A __device__ variable lies wherever the CPU's linker put it. Take it to start a sector.
  const Address skew = buffer.range.start % 32;
  std::array<Address, 32> sorted{};
  unsigned count = 0;
  request.for_each_lane(
      [&](unsigned /*lane*/, Address address) { sorted[count++] = address - skew; });
  std::sort(sorted.begin(), sorted.begin() + count);
  Cost cost;
  Count addresses = 0;
  for (unsigned i = 0; i < count; ++i) {
    addresses += i == 0 || sorted[i] != sorted[i - 1] ? 1 : 0;
    cost.sectors += i == 0 || sorted[i] / 32 != sorted[i - 1] / 32 ? 1 : 0;
  }
  cost.ideal_sectors = (addresses * request.bytes + 31) / 32;
  return cost;
}

// Whether each active lane names the same address as its active partner, lane ^ `flip`.
bool lanes_pair_up(const std::array<Address, 32>& by_lane, unsigned flip) {
  for (unsigned lane = 0; lane < 32; ++lane) {
    const Address partner = by_lane[lane ^ flip];
    if (by_lane[lane] != 0 && partner != 0 && partner != by_lane[lane]) return false;
  }
  return true;
}

// Each of the 32 banks serves one word in a pass, so a pass moves at most 128 bytes. Wider accesses
// go by half or quarter warps, or by twice as many lanes if a load's lanes read in pairs.
Cost shared_cost(const Request& request) {
  std::array<Address, 32> by_lane{};
  request.for_each_lane([&](unsigned lane, Address address) { by_lane[lane] = address; });
  const unsigned unit = std::max(request.bytes, 4U);
  unsigned group = 128 / unit;
  if (group < 32 && request.op == Op::read &&
      (lanes_pair_up(by_lane, 1) || lanes_pair_up(by_lane, 2)))
    group *= 2;

  Cost cost;
  for (unsigned first = 0; first < 32; first += group) {
    Address waiting[32][32];  // For each bank, the different units that it has to serve.
    std::array<unsigned, 32> depths{};
    for (unsigned lane = first; lane < first + group; ++lane) {
      if (by_lane[lane] == 0) continue;
      const Address number = by_lane[lane] >> __builtin_ctz(unit);
      const unsigned bank = number * unit / 4 % 32;
      Address* const end = waiting[bank] + depths[bank];
      if (std::find(waiting[bank], end, number) == end) waiting[bank][depths[bank]++] = number;
    }
    cost.conflicts += std::max(*std::max_element(depths.begin(), depths.end()), 1U) - 1;
  }
  return cost;
}

// The step in bytes between most neighbouring lanes, or 0.
long long usual_stride(const Request& request) {
  if (request.scattered == nullptr && !request.has_gaps()) return request.stride;
  std::map<long long, int> votes;
  Address previous = 0;
  request.for_each_lane([&](unsigned /*lane*/, Address address) {
    if (previous != 0) ++votes[static_cast<long long>(address - previous)];
    previous = address;
  });
  for (const auto& [stride, count] : votes) {
    if (2 * count >= __builtin_popcount(request.lanes)) return stride;
  }
  return 0;
}

[[gnu::noinline]] Cost cost_of(const Buffer& buffer, const Request& request) {
  Cost cost = buffer.is_shared() ? shared_cost(request) : global_cost(buffer, request);
  cost.requests = 1;
  cost.lanes = __builtin_popcount(request.lanes);
  cost.gappy_requests = request.has_gaps() ? 1 : 0;
  cost.single_addresses = cost.lanes > 1 && request.lowest == request.highest ? 1 : 0;
  return cost;
}

Tally& tally_for(const Buffer& buffer, const Request& request) {
  auto& tallies = the<Tallies>();
  Tally*& first = tallies.by_origin[request.origin];
  for (Tally* tally = first; tally != nullptr; tally = tally->other_array) {
    if (tally->line.array == buffer.number && tally->line.op == request.op) return *tally;
  }
  first = &tallies.all.emplace_back(Tally{
      {place_of_origin(request.origin), buffer.number, request.op, buffer.is_shared(), {}, {}},
      request.origin,
      first});
  return *first;
}

void settle(Known& known) {
  known.tally->line.cost += known.cost * std::exchange(known.requests, 0);
}

[[gnu::noinline]] void start_counting(Known& known, std::uint64_t shape, const Buffer& buffer,
                                      const Request& request) {
  if (known.tally == nullptr) {
    the<Tallies>().in_use.push_back(&known);
  } else {
    settle(known);
  }
  if (std::exchange(known.shape, shape) != shape) known.cost = cost_of(buffer, request);
  known.tally = &tally_for(buffer, request);
  report::Pattern& worst = known.tally->line.worst;
  if (known.cost.waste() > worst.waste)
    worst = {known.cost.waste(), usual_stride(request), request.bytes, element_size(buffer)};
}

[[gnu::always_inline]] inline void add_times(const Buffer& buffer, const Request& request,
                                             Count times) {
  // Moving a request by whole sectors, or by whole words of shared memory, changes no count.
  const Address offset = (request.lowest - buffer.range.start) & (buffer.is_shared() ? 3 : 31);
  const std::uint64_t kind = std::uint64_t(buffer.number) << 32 | request.origin << 12 |
                             offset << 7 | request.bytes << 2 | static_cast<unsigned>(request.op);
  const std::uint64_t shape = mix(request.shape, kind);
  auto& all_known = the<Tallies>().known;
  Known& known = all_known[shape % all_known.size()];
  if (known.shape != shape || known.tally == nullptr) start_counting(known, shape, buffer, request);
  known.requests += times;
}

// After 32 steps, a series is at the same place in a sector again.
[[gnu::noinline]] void add_series(const Buffer& buffer, Request request) {
  for (Count i = 0; i < std::min<Count>(request.times, 32); ++i) {
    add_times(buffer, request, (request.times - i + 31) / 32);
    request.base += request.step;
    request.lowest += request.step;
    request.highest += request.step;
  }
}

}  // namespace

void add(const Buffer& buffer, const Request& request) {
  request.times == 1 ? add_times(buffer, request, 1) : add_series(buffer, request);
}

std::vector<report::LineCost> take() {
  auto& tallies = the<Tallies>();
  for (Known* known : tallies.in_use) {
    settle(*known);
    known->tally = nullptr;
  }
  tallies.in_use.clear();
  std::vector<report::LineCost> lines;
  lines.reserve(tallies.all.size());
  for (const Tally& tally : tallies.all) {
    lines.push_back(tally.line);
    tallies.by_origin[tally.origin] = nullptr;
  }
  tallies.all.clear();
  return lines;
}

}  // namespace gpulearn::checker::record::counters
