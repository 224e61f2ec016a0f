#include "analysis/counters/closer.hpp"

#include <algorithm>
#include <utility>

namespace gpulearn::checker {
namespace {

void measure_scattered(Request& request) {
  const unsigned first = __builtin_ctz(request.lanes);
  const Address start = request.scattered[first];
  Address lowest = start;
  Address highest = start;
  std::uint64_t shape = request.lanes;
  request.for_each_lane([&](unsigned /*lane*/, Address address) {
    lowest = std::min(lowest, address);
    highest = std::max(highest, address);
    shape = shape * 0xbf58476d1ce4e5b9 + (address - start);
  });
  request.lowest = lowest;
  request.highest = highest;
  request.shape = mix(0, shape);
}

}  // namespace

Closer::Closer(Run& run, Tallies& tallies) : run_(run), tallies_(tallies) {
  if (tallies.meter != nullptr) meter_ = std::make_unique<BlockMeter>(*tallies.meter);
}

void Closer::pass_barrier() {
  ++phase_;
  if (meter_ != nullptr) meter_->pass_barrier();
}

[[gnu::flatten]] void Closer::measure(const OpenRequest& open, unsigned warp,
                                      const LaneAddresses* scattered) {
  if (open.action.is_work()) {
    const auto* work = reinterpret_cast<const char16_t*>(bytes_at(open.base));
    return meter_->add(work, open.action.mark(), open.pass);
  }
  if (meter_->skips(open.lanes)) {
    if (open.base % line_bytes == 0)
      meter_->add_skipped(*run_.buffers.near(open.base), open.base, open.action.op());
    return;
  }
  const Request request = closed(open, warp, scattered);
  meter_->add(*run_.buffers.near(request.lowest), request);
}

void Closer::begin_block(Count number) {
  if (meter_ != nullptr) meter_->begin_block();
  block_ = number;
  phase_ = 0;
  std::fill_n(working_.begin(), (run_.launch.block_size + 31) / 32, 0);
  tallies_.tracer.begin_block(number, room_);
}

void Closer::close(const OpenRequest& open, unsigned warp, const LaneAddresses* scattered) {
  if (meter_ != nullptr) {
    measure(open, warp, scattered);
    if (open.action.is_work() || !tallies_.are_wanted) return;
  }
  const Address first = open.base + __builtin_ctz(open.lanes) * Address(open.stride);
  std::uint64_t& signature = tallies_.activity.signature;
  signature =
      mix(signature + mix(open.key, open.layout()), open.is_scattered() ? 0 : on_first_core(first));
  if (++closed_so_far_ <= short_log || open.is_scattered() || room_.is_left_for(warp))
    return close_one(open, warp, scattered);
  Series& series = series_by_origin_[open.action.origin() % series_by_origin_.size()];
  if (series.goes_on_with(open)) return;
  if (series.length > 0) close_series(series, warp);
  series = {open, 0, 1};
}

void Closer::end_warp(unsigned warp) {
  if (meter_ != nullptr) meter_->end_warp();
  if (closed_so_far_ == 0) return;
  std::uint64_t& signature = tallies_.activity.signature;
  signature = mix(mix(signature, block_ * 32 + warp), phase_);
  if (std::exchange(closed_so_far_, 0) <= short_log) return;
  for (Series& series : series_by_origin_) {
    if (series.length > 0) close_series(series, warp);
  }
}

// Member by member, because g++ is slow to clear a whole Request for a list of initialisers.
Request Closer::closed(const OpenRequest& open, unsigned warp,
                       const LaneAddresses* scattered) const {
  Request request;
  request.origin = open.action.origin();
  request.op = open.action.op();
  request.bytes = open.action.bytes();
  request.block = block_;
  request.warp = warp;
  request.phase = phase_;
  request.pass = open.pass;
  request.lanes = open.lanes;
  request.base = open.base;
  request.stride = open.stride;
  if (scattered != nullptr && open.is_scattered()) {
    request.scattered = scattered[open.base].data();
    measure_scattered(request);
    return request;
  }
  const Address first = request.address_of(__builtin_ctz(open.lanes));
  const Address last = request.address_of(31 - __builtin_clz(open.lanes));
  request.lowest = std::min(first, last);
  request.highest = std::max(first, last);
  request.shape = mix(0, open.layout());
  return request;
}

// Each core has its own copies of the shared arrays, and the signature must not depend on that.
Address Closer::on_first_core(Address address) const {
  const Arena& arena = run_.buffers.arena();
  if (!arena.range().contains(address)) return address;
  const Buffer& buffer = *arena.owner_of(address);
  if (buffer.first_copy == nullptr) return address;
  return address - buffer.range.start + buffer.first_copy->range.start;
}

void Closer::close_one(const OpenRequest& open, unsigned warp, const LaneAddresses* scattered) {
  const Request request = closed(open, warp, scattered);
  std::uint64_t& signature = tallies_.activity.signature;
  if (open.is_scattered())
    signature = mix(signature + request.shape, on_first_core(request.lowest));
  hand_on(*run_.buffers.near(request.lowest), request);
}

void Closer::close_series(Series& series, unsigned warp) {
  Series ended = std::exchange(series, {});
  Request request = closed(ended.first, warp, nullptr);
  const Buffer& buffer = *run_.buffers.near(request.lowest);
  const Address way = (ended.length - 1) * ended.step;
  if (ended.length > 2 && buffer.range.contains(request.highest) &&
      buffer.range.contains(request.lowest + way) && buffer.range.contains(request.highest + way)) {
    request.times = ended.length;
    request.step = ended.step;
    return hand_on(buffer, request);
  }
  for (; ended.length > 0; --ended.length, ended.first.base += ended.step)
    close_one(ended.first, warp, nullptr);
}

void Closer::hand_on(const Buffer& buffer, const Request& request) {
  unsigned& working = working_[request.warp];
  if ((request.lanes & ~working) != 0 && !buffer.is_shared()) {
    tallies_.activity.working_threads += __builtin_popcount(request.lanes & ~working);
    working |= request.lanes;
  }
  if (!buffer.is_constant) tallies_.costs.add(buffer, request);
  buffer.range.contains(request.highest) ? add_touches(buffer, request) : add_lane_by_lane(request);
}

void Closer::add_touches(const Buffer& buffer, const Request& request) {
  if (!tallies_.coverages.add(buffer, request)) run_.environment.give_up(no_room_for_report);
  tallies_.tracer.add(buffer, request, room_);
}

// Each lane may have chosen another array.
void Closer::add_lane_by_lane(const Request& request) {
  Request single = request;
  request.for_each_lane([&](unsigned lane, Address address) {
    single.lanes = 1U << lane;
    single.lowest = single.highest = address;
    add_touches(*run_.buffers.near(address), single);
  });
}

}  // namespace gpulearn::checker
