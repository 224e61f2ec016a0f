// The part of finding races that runs at every access, and so has to inline.
#pragma once

#include "checker/checks.hpp"

namespace gpulearn::checker::races {

inline bool has_pending_write = false;

// By launches, barriers and __syncwarp. Learning through atomics is slower, and is asked last.
[[gnu::always_inline]] inline bool plainly_follows(const Buffer& buffer, Record earlier,
                                                   Record later, bool earlier_wrote) {
  const Tick tick = earlier.tick();
  if (tick == 0) return true;
  if (tick < block->resumed) {
    if (buffer.is_shared() && tick < block->began) return true;
    if (tick < launch->began) return !launch->overlaps || streams::follows(earlier);
    if (!in_running_block(tick)) return false;
  }
  if (tick < block->barrier || earlier.rank() == later.rank()) return true;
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

// Records a plain access to one cell if it plainly follows all others. If not, check() must decide.
template <bool Writes>
[[gnu::always_inline]] inline bool passes_quickly(const Buffer& buffer, std::size_t cell,
                                                  Record record) {
  const Shadow& shadow = buffer.shadow;
  const Record write = shadow.write[cell];
  const Record read = shadow.read[cell];
  if (has_pending_write || write.mode() == Mode::atomic ||
      !plainly_follows(buffer, write, record, true))
    return false;
  const bool follows_read = plainly_follows(buffer, read, record, false);
  if constexpr (Writes) {
    if (!follows_read ||
        (read.tick() != 0 && !plainly_follows(buffer, shadow.other_read[cell], record, false)))
      return false;
    if (write.tick() < launch->began) duplicates::first_write(record);
    shadow.write[cell] = record;
  } else {
    if (!follows_read) keep_other_read(buffer, shadow.other_read[cell], read, record);
    shadow.read[cell] = record;
  }
  return true;
}

}  // namespace gpulearn::checker::races
