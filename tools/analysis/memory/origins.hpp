// Numbers the instructions that access memory, so that a Record can name one.
#pragma once

#include <array>
#include <atomic>

#include "analysis/environment.hpp"
#include "analysis/memory/record.hpp"
#include "analysis/memory/zeros.hpp"

namespace gpulearn::checker {

struct Origin {
  // The position of a flag's test or store.
  static constexpr unsigned flag = ~0U;

  Spot spot;
  sim::Atomic atomic = sim::Atomic::none;
  unsigned peek = 0;     // The position of the peek that it is part of, or 0.
  bool is_tile = false;  // It is part of a wmma load or store.
};

// Any core may look one up, while the core that has the turn adds another.
class Origins {
 public:
  // It stands for all that do not fit.
  static constexpr unsigned none = 0;

  unsigned find(const void* instruction) const {
    const Slot& slot = slot_for(instruction);
    return slot.instruction.load(std::memory_order_acquire) == instruction ? slot.number : none;
  }

  bool is_full() const { return count_ == Record::max_origins; }

  unsigned add(const void* instruction, const Origin& origin) {
    if (is_full()) return none;
    Slot& slot = slot_for(instruction);
    slot.number = count_++;
    origins_[slot.number] = origin;
    slot.instruction.store(instruction, std::memory_order_release);
    return slot.number;
  }

  // A library's kernel has the place of whichever call launched it last.
  void move_library_kernels(const Spot& call) {
    for (unsigned number = 1; number < count_; ++number) {
      if (origins_[number].spot.code == Code::library_kernel) origins_[number].spot = call;
    }
  }

  const Origin& operator[](unsigned number) const { return origins_[number]; }

 private:
  struct Slot {
    std::atomic<const void*> instruction;
    unsigned number;
  };
  static constexpr std::size_t slot_count = std::size_t{2} * Record::max_origins;

  // Its own, or the empty one that would be.
  Slot& slot_for(const void* instruction) const {
    for (Address i = address_of(instruction);; ++i) {
      Slot& slot = slots_[i % slot_count];
      const void* found = slot.instruction.load(std::memory_order_acquire);
      if (found == instruction || found == nullptr) return slot;
    }
  }

  Zeros<Slot> slots_ = make_zeros<Slot>(slot_count);
  Zeros<Origin> origins_ = make_zeros<Origin>(Record::max_origins);
  std::atomic<unsigned> count_{1};
};

}  // namespace gpulearn::checker
