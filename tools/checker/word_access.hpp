// The short way for nearly all of a kernel's accesses: one aligned word that is set, in a buffer
// that the block has met already. It does for them just what on_access would.
//
// A block's stacks together overflow the nearest cache. So this inlines into the callbacks, and
// makes every call its last step, which needs no stack.
#pragma once

#include "checker/checks.hpp"
#include "checker/races.hpp"
#include "checker/record/requests.hpp"

namespace gpulearn::checker {

template <bool Writes>
[[gnu::noinline]] void record_word(Address address, Record made) {
  record::add_access(address, made.rank(),
                     {made.origin(), 4, Writes ? report::Op::write : report::Op::read});
}

// A read of a word that another thread has read, with nothing between the two.
[[gnu::noinline]] inline void read_word_too(Address address, Record made, const Buffer& buffer,
                                            std::size_t cell) {
  races::note_read(buffer, cell, made);
  if (record::enabled) record_word<false>(address, made);
}

// `address` is in the arena.
template <bool Writes>
[[gnu::always_inline]] inline void word_access(Address address, const void* instruction) {
  const auto long_way = [=]() __attribute__((always_inline)) {
    on_access(address, 4, Writes, Mode::plain, instruction);
  };
  const Buffer* buffer = granules[(address - arena.start) >> granule_shift];
  if (buffer == nullptr || !sim::in_kernel() || sim::unobserved_depth != 0 ||
      races::has_pending_write || buffer->ready_in_block[Writes ? 1 : 0] != block->began)
    return long_way();

  const std::size_t cell = (address - buffer->range.start) / 4;
  const Shadow& shadow = buffer->shadow;
  const OriginSlot& slot = origin_slots[address_of(instruction) % std::size(origin_slots)];
  if (address % 4 != 0 || cell >= shadow.words || slot.instruction != instruction)
    return long_way();

  const Record made(now, running_rank(), slot.number, Mode::plain);
  const Record write = shadow.write[cell];
  if (write.mode() == Mode::atomic || !races::surely_follows(*buffer, write, made))
    return long_way();

  const Record read = shadow.read[cell];
  if constexpr (Writes) {
    // Without a read there is no other read either, and its page stays untouched.
    if (read.tick() != 0 && !(races::surely_follows(*buffer, read, made) &&
                              races::surely_follows(*buffer, shadow.other_read[cell], made)))
      return long_way();
    if (write.tick() < launch->began) duplicates::first_write(made);
    shadow.write[cell] = made;
    if (!buffer->all_set) shadow.is_set[cell] = 1;
  } else {
    if (!buffer->all_set && shadow.is_set[cell] == 0) return long_way();
    if (!races::surely_follows(*buffer, read, made))
      return read_word_too(address, made, *buffer, cell);
    shadow.read[cell] = made;
  }
  if (record::enabled) record_word<Writes>(address, made);
}

}  // namespace gpulearn::checker
