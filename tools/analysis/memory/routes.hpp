// An instruction nearly always uses the same buffer in each thread of a block. So one core keeps
// what it has found out for the first thread, and the others need not ask again.
#pragma once

#include <vector>

#include "analysis/memory/buffer.hpp"

namespace gpulearn::checker {

// Some words of a buffer that are ready for one instruction, and claimed if they have to be.
struct Route {
  // An address that is not aligned gives a number beyond any buffer's cells.
  [[gnu::always_inline]] std::size_t cell_at(Address address) const {
    const Address offset = address - buffer->range.start;
    return offset >> 2 | offset << (8 * sizeof offset - 2);
  }
  Address address_of_cell(std::size_t cell) const { return buffer->range.start + 4 * cell; }

  const void* instruction = nullptr;  // Null while the route is closed.
  const Buffer* buffer = nullptr;
  std::size_t first_cell = 0;
  std::size_t end_cell = 0;
  const Tick* settled = nullptr;          // Every thread follows the accesses before this tick.
  const Tick* old_before = nullptr;       // See Block::old_values_before.
  std::uint64_t* first_writes = nullptr;  // Null unless it writes global memory.
  unsigned origin = 0;
  bool follows_writes = false;  // Every write to the buffer was in a launch that has ended.
  bool is_unclaimed = false;    // Other batches may be reading the same words.
};

class Routes {
 public:
  Routes() : slots_(2 * slots_each) { open_.reserve(slots_.size()); }

  // It may be closed, or be another instruction's.
  [[gnu::always_inline]] const Route& near(const void* instruction, bool writes) const {
    return slots_[slot_of(instruction, writes)];
  }

  const Route& open(const Route& route, bool writes) {
    Route& slot = slots_[slot_of(route.instruction, writes)];
    if (slot.instruction == nullptr) open_.push_back(&slot);
    return slot = route;
  }

  void close_all() {
    for (Route* route : open_) route->instruction = nullptr;
    open_.clear();
  }

 private:
  // A call and its argument take about 8 bytes, so those in 2 KiB of code seldom share a slot.
  static constexpr std::size_t slots_each = 256;

  [[gnu::always_inline]] static std::size_t slot_of(const void* instruction, bool writes) {
    return address_of(instruction) / 8 % slots_each + (writes ? slots_each : 0);
  }

  std::vector<Route> slots_;
  std::vector<Route*> open_;
};

}  // namespace gpulearn::checker
