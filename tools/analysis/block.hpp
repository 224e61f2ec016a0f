// The block that one core is running: its clock, and which earlier accesses its threads follow.
#pragma once

#include <array>
#include <vector>

#include "analysis/run.hpp"

namespace gpulearn::checker {

struct WarpOrder {
  Tick synced = 0;  // All its lanes' earlier accesses come before all their later ones.
  Tick met = 0;     // The same for earlier reads, after a shuffle or a vote.
  // For groups smaller than the warp: [lane][other] is `synced`, and then `met`, for that pair.
  std::vector<std::array<std::array<Tick, 2>, 32>> pairs;
};

class Block {
 public:
  explicit Block(Run& run) : run_(run), launch_(run.launch) {}

  [[gnu::always_inline]] static unsigned running_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  Thread running_thread() const { return {number, running_rank()}; }

  // ---- Its batch: see sim::Batch.
  void take_turn() const {
    if (has_company) batch_->take_turn();
  }
  void run_alone() const {
    if (has_company) batch_->run_alone();
  }
  bool is_cancelled() const { return batch_->is_cancelled.load(std::memory_order_relaxed); }
  bool is_first() const { return batch_->is_first; }
  void stop_launch() const { batch_->stop_launch(); }

  void begin_batch(sim::Batch& batch);
  void turn_taken();
  void end_batch();
  // Ahead of its turn, the blocks of the batch so far.
  const std::vector<Stint>& early_stints() const { return early_stints_; }

  // ---- What moves its clock.
  void begin(std::uint64_t block_number);
  void resume();
  void pass_barrier() { barrier = advance_clock(); }
  void pass_grid_barrier();
  void meet_in_warp(unsigned warp, unsigned group, bool orders_writes);
  Tick advance_clock();

  // ---- The order of accesses. This runs at every access, and so has to inline.
  bool made(Record record) const {
    const Tick tick = record.tick();
    return tick >= resumed || (tick >= began && launch_.block_at(tick) == number);
  }

  // Whether this block made it before its last barrier, or the same thread did. False may only
  // mean that it is hard to tell.
  [[gnu::always_inline]] bool is_own_earlier(Record earlier, Record later) const {
    const Tick tick = earlier.tick();
    return tick >= resumed && (earlier.same_rank_as(later) || tick < barrier);
  }

  // By launches, streams, barriers and __syncwarp. Learning through atomics is slower, and is asked
  // last.
  [[gnu::always_inline]] bool plainly_follows(const Buffer& buffer, Record earlier, Record later,
                                              bool earlier_wrote) const {
    const Tick tick = earlier.tick();
    if (tick < buffer.settled) return true;
    if (tick < resumed) {
      if (tick < launch_.began) return run_.timeline.follows(earlier);
      if (tick < launch_.met) return true;
      if (!made(earlier)) return false;
    }
    if (tick < barrier || earlier.same_rank_as(later)) return true;
    if (!used_warps || earlier.rank() / 32 != later.rank() / 32) return false;
    const WarpOrder& warp = warps[later.rank() / 32];
    if (tick < (earlier_wrote ? warp.synced : warp.met)) return true;
    return !warp.pairs.empty() &&
           tick < warp.pairs[later.rank() % 32][earlier.rank() % 32][earlier_wrote ? 0 : 1];
  }

  // Whether an earlier block of this launch made this access to global memory.
  [[gnu::always_inline]] bool is_earlier_blocks(const Buffer& buffer, Record record) const {
    return record.tick() < began && record.tick() >= launch_.began && !buffer.is_shared();
  }

  // Of two earlier reads that nothing orders, keep the one that fewer barriers can reach.
  [[gnu::always_inline]] void keep_other_read(const Buffer& buffer, Record& kept, Record displaced,
                                              Record later) const {
    const auto reach = [&](Record record) __attribute__((always_inline)) {
      if (record.tick() < resumed) return record.tick() < launch_.began ? 3 : 2;
      return record.rank() / 32 != later.rank() / 32 ? 1 : 0;
    };
    if (plainly_follows(buffer, kept, later, false) || reach(displaced) > reach(kept))
      kept = displaced;
  }

  [[gnu::always_inline]] void note_read(const Buffer& buffer, std::size_t cell,
                                        Record record) const {
    const Shadow& shadow = buffer.shadow;
    const Record read = shadow.read[cell];
    if (is_earlier_blocks(buffer, read)) {
      if (!launch_.keeps_all_reads) return;
      take_turn();  // Undoing would not bring that read back.
    }
    if (!plainly_follows(buffer, read, record, false))
      keep_other_read(buffer, shadow.other_read[cell], read, record);
    shadow.read[cell].store(record);
  }

  // A write that replaces one from before this tick is the first that another thread can race with.
  const Tick& old_values_before(const Buffer& buffer) const {
    const bool is_blocks_own = buffer.is_shared() || launch_.total_threads == launch_.block_size;
    return is_blocks_own ? barrier : launch_.met;
  }

  bool has_company = false;
  bool is_early = false;  // Ahead of its turn.
  bool used_warps = false;
  Tick now = 0;
  Tick began = 0;
  Tick resumed = 0;  // Every tick from here on is this block's.
  Tick barrier = 0;  // Every earlier access of the block comes before every later one.
  Tick batch_began = 0;
  std::uint64_t number = 0;
  std::array<WarpOrder, 32> warps;

 private:
  Run& run_;
  Launch& launch_;
  sim::Batch* batch_ = nullptr;
  Tick last_tick_ = 0;  // In company, the end of what it has reserved for barriers and fences.
  std::vector<Stint> early_stints_;
};

}  // namespace gpulearn::checker
