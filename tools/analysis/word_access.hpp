// The short way for nearly all of a kernel's accesses: one aligned word that is set, by an
// instruction that has a route. It does for them just what access.cpp would.
//
// A block's stacks together overflow the nearest cache. So this inlines into the callbacks, and
// makes every call its last step, which needs no stack.
#pragma once

#include "analysis/core.hpp"

namespace gpulearn::checker {

// Lets the compiler lay out the usual path without jumps.
[[gnu::always_inline]] inline bool rarely(bool condition) {
  return __builtin_expect(static_cast<long>(condition), 0) != 0;
}

inline void Core::observe(Address address, std::size_t bytes, bool writes, Mode mode,
                          const void* instruction) {
  if (thread_locals_.contains(address)) return;
  if (bytes != 4 || mode != Mode::plain) {
    if (bytes != 0 && !is_on_stack(address)) long_way(address, bytes, writes, mode, instruction);
    return;
  }
  const Route& route = routes_.near(instruction, writes);
  if (!rarely(route.instruction != instruction)) {
    const std::size_t cell = route.cell_at(address);
    if (!rarely(cell < route.first_cell) && !rarely(cell >= route.end_cell))
      return writes ? write_word(route, cell) : read_word(route, cell);
  }
  if (!is_on_stack(address)) open_route(address, writes, instruction);
}

// Since the route was opened, the buffer may have been freed, or its cells made narrower.
inline bool Core::is_blocked(const Route& route) const {
  return rarely(route.buffer->shadow.words == 0) || rarely(sim::unobserved_depth != 0) ||
         rarely(conflicts_.has_pending_write()) || rarely(block_.is_cancelled());
}

inline bool Core::follows(const Route& route, Record earlier, Record made) const {
  return earlier.tick() < *route.settled || !rarely(!block_.is_own_earlier(earlier, made));
}

inline bool Core::follows_write(const Route& route, Record write, Record made) const {
  return !rarely(write.tick() >= *route.settled) ||
         (write.mode() != Mode::atomic && block_.is_own_earlier(write, made));
}

inline void Core::read_word(const Route& route, std::size_t cell) {
  const Shadow& shadow = route.buffer->shadow;
  if (is_blocked(route) || (rarely(!route.buffer->all_set) && rarely(shadow.is_set[cell] == 0)))
    return give_way(route, cell, false);
  const Record made(block_.now, Block::running_rank(), route.origin, Mode::plain);
  if (!route.follows_writes && !follows_write(route, shadow.write[cell], made))
    return give_way(route, cell, false);
  if (rarely(route.is_unclaimed) || rarely(!follows(route, shadow.read[cell], made)))
    return read_word_too(route, cell, made);
  shadow.read[cell] = made;
  if (rarely(requests_ != nullptr)) count_word(route, cell, made, Op::read);
}

inline void Core::write_word(const Route& route, std::size_t cell) {
  if (is_blocked(route)) return give_way(route, cell, true);
  const Shadow& shadow = route.buffer->shadow;
  const Record made(block_.now, Block::running_rank(), route.origin, Mode::plain);
  // Without a read there is no other read either, and its page stays untouched.
  if (const Record read = shadow.read[cell];
      read.tick() != 0 &&
      rarely(!follows(route, read, made) || !follows(route, shadow.other_read[cell], made)))
    return give_way(route, cell, true);
  const Record write = shadow.write[cell];
  if (!follows_write(route, write, made)) return give_way(route, cell, true);

  shadow.write[cell] = made;
  if (route.first_writes != nullptr && write.tick() < run_.launch.began) ++*route.first_writes;
  if (write.tick() < *route.old_before) route.buffer->keep_old_value(cell, 2);
  if (rarely(requests_ != nullptr)) count_word(route, cell, made, Op::write);
}

}  // namespace gpulearn::checker
