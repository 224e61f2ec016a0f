// The part of finding races that runs at every access, and so has to inline.
#pragma once

#include "checker/checks.hpp"

namespace gpulearn::checker::races {

inline bool has_pending_write = false;

// By launches and barriers, or as the same thread's. False may only mean that it is hard to tell.
[[gnu::always_inline]] inline bool surely_follows(const Buffer& buffer, Record earlier,
                                                  Record later) {
  const Tick tick = earlier.tick();
  return tick < buffer.settled ||
         (tick >= block->resumed && (tick < block->barrier || earlier.same_rank_as(later)));
}

// Also by streams and __syncwarp. Learning through atomics is slower, and is asked last.
[[gnu::always_inline]] inline bool plainly_follows(const Buffer& buffer, Record earlier,
                                                   Record later, bool earlier_wrote) {
  const Tick tick = earlier.tick();
  if (tick < buffer.settled) return true;
  if (tick < block->resumed) {
    if (tick < launch->began) return streams::follows(earlier);
    if (!in_running_block(tick)) return false;
  }
  if (tick < block->barrier || earlier.same_rank_as(later)) return true;
  if (!block->used_warps || earlier.rank() / 32 != later.rank() / 32) return false;
  const WarpState& warp = block->warps[later.rank() / 32];
  if (tick < (earlier_wrote ? warp.synced : warp.met)) return true;
  return !warp.pairs.empty() &&
         tick < warp.pairs[later.rank() % 32][earlier.rank() % 32][earlier_wrote ? 0 : 1];
}

// Of two earlier reads that nothing orders, keep the one that fewer barriers can reach.
[[gnu::always_inline]] inline void keep_other_read(const Buffer& buffer, Record& kept,
                                                   Record displaced, Record later) {
  const auto reach = [&](Record record) __attribute__((always_inline)) {
    if (record.tick() < block->resumed) return record.tick() < launch->began ? 3 : 2;
    return record.rank() / 32 != later.rank() / 32 ? 1 : 0;
  };
  if (plainly_follows(buffer, kept, later, false) || reach(displaced) > reach(kept))
    kept = displaced;
}

[[gnu::always_inline]] inline void note_read(const Buffer& buffer, std::size_t cell,
                                             Record record) {
  const Shadow& shadow = buffer.shadow;
  const Record read = shadow.read[cell];
  if (!plainly_follows(buffer, read, record, false))
    keep_other_read(buffer, shadow.other_read[cell], read, record);
  shadow.read[cell] = record;
}

}  // namespace gpulearn::checker::races
