// What each request would cost a GPU: sectors of global memory, or passes over the shared banks.
#include <algorithm>
#include <deque>

#include "checker/record/record.hpp"

namespace gpulearn::checker::record::counters {
namespace {

using report::Cost;

// One instruction's requests to one array.
struct Tally {
  report::LineCost line;
  unsigned origin;
  Tally* other_array;
  std::uint64_t last_shape = 0;  // Most requests have the shape of the last, and so its cost.
  Cost last_cost{};
};

struct Tallies {
  std::deque<Tally> all;
  std::array<Tally*, Record::max_origins> by_origin{};
};

Cost global_cost(const Request& request) {
  std::array<Address, 32> sorted = request.addresses;
  std::sort(sorted.begin(), sorted.begin() + request.count);
  Cost cost;
  Count addresses = 0;
  for (unsigned i = 0; i < request.count; ++i) {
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
  unsigned lanes = request.lanes;
  for (unsigned i = 0; i < request.count; ++i, lanes &= lanes - 1)
    by_lane[__builtin_ctz(lanes)] = request.addresses[i];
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
  if (request.count < 2) return 0;
  const Address stride = request.addresses[1] - request.addresses[0];
  unsigned agree = 0;
  for (unsigned i = 1; i < request.count; ++i)
    agree += request.addresses[i] - request.addresses[i - 1] == stride ? 1 : 0;
  return 2 * agree >= request.count ? static_cast<long long>(stride) : 0;
}

[[gnu::noinline]] void learn_shape(Tally& tally, const Buffer& buffer, const Request& request) {
  Cost& cost = tally.last_cost = buffer.is_shared() ? shared_cost(request) : global_cost(request);
  const unsigned from_first = request.lanes >> __builtin_ctz(request.lanes);
  cost.requests = 1;
  cost.lanes = request.count;
  cost.gappy_requests = (from_first & (from_first + 1)) != 0 ? 1 : 0;
  cost.single_addresses = request.count > 1 && request.lowest == request.highest ? 1 : 0;
  tally.last_shape = request.shape + request.bytes;
  const Count waste = cost.sectors - cost.ideal_sectors + cost.conflicts;
  if (waste > tally.line.worst.waste)
    tally.line.worst = {waste, usual_stride(request), request.bytes, element_size(buffer)};
}

}  // namespace

void add(const Buffer& buffer, const Request& request) {
  auto& tallies = the<Tallies>();
  Tally*& first = tallies.by_origin[request.origin];
  Tally* tally = first;
  while (tally != nullptr && (tally->line.array != buffer.number || tally->line.op != request.op))
    tally = tally->other_array;
  if (tally == nullptr) {
    tally = first = &tallies.all.emplace_back(Tally{
        {place_of_origin(request.origin), buffer.number, request.op, buffer.is_shared(), {}, {}},
        request.origin,
        first});
  }
  if (tally->last_shape != request.shape + request.bytes || tally->line.cost.requests == 0)
    learn_shape(*tally, buffer, request);
  tally->line.cost += tally->last_cost;
}

std::vector<report::LineCost> take() {
  auto& tallies = the<Tallies>();
  std::vector<report::LineCost> lines;
  for (const Tally& tally : tallies.all) {
    lines.push_back(tally.line);
    tallies.by_origin[tally.origin] = nullptr;
  }
  tallies.all.clear();
  return lines;
}

}  // namespace gpulearn::checker::record::counters
