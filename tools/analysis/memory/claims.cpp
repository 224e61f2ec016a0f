#include "analysis/memory/claims.hpp"

#include <algorithm>
#include <cstring>

namespace gpulearn::checker {
namespace {

struct Cells {
  Cells(const Buffer& buffer, Range part)
      : first((part.start - buffer.range.start) >> buffer.shadow.shift),
        count(part.bytes >> buffer.shadow.shift) {}

  std::size_t first, count;
};

}  // namespace

Range Claims::Chunk::bytes() const {
  const std::size_t size = std::size_t{1} << buffer->sharing.chunk_shift;
  return {buffer->range.start + number * size, std::min(size, buffer->range.bytes - number * size)};
}

void Claims::claim(Buffer& buffer, std::size_t offset, std::size_t bytes) {
  // Undoing would not bring back the records of a launch in another stream.
  if (buffer.settled != run_.launch.began || block_.is_cancelled()) block_.take_turn();
  if (needs_none(buffer)) return;
  const unsigned shift = buffer.sharing.chunk_shift;
  for (std::size_t chunk = offset >> shift; chunk << shift < offset + bytes && block_.has_company;
       ++chunk)
    claim_chunk({&buffer, chunk});
}

void Claims::claim_chunk(Chunk chunk) {
  std::atomic<Tick>& owner = chunk.buffer->sharing.owners[chunk.number];
  // Starting with a write spares a new page the second fault that a read would lead to.
  for (Tick seen = 0; !owner.compare_exchange_strong(seen, block_.batch_began);) {
    if (seen == block_.batch_began) return;
    if (seen < run_.ended_before.load(std::memory_order_acquire)) continue;
    contend(*chunk.buffer, seen);
    if (!block_.has_company) return;
  }
  if (block_.is_early) save(chunk);
}

// The two batches may only be reading, or be using different cells of the chunk. So the buffer is
// shared more finely from now on, if that can be.
void Claims::contend(Buffer& buffer, Tick owner) {
  Sharing& sharing = buffer.sharing;
  const bool can_refine = !buffer.is_written || sharing.chunk_shift > buffer.shadow.shift;
  if (!can_refine && owner < block_.batch_began) return block_.take_turn();
  block_.run_alone();
  constexpr unsigned small_block = 8;  // 64 floats.
  constexpr unsigned tile_row = 6;     // 16 floats.
  const unsigned shift = sharing.chunk_shift;
  if (!buffer.is_written && shift <= small_block) {
    sharing.has_many_readers = true;
  } else if (can_refine) {
    sharing.chunk_shift = shift > small_block ? small_block
                          : shift > tile_row  ? tile_row
                                              : buffer.shadow.shift;
    sharing.owners = nullptr;
  }
}

void Claims::save(Chunk chunk) {
  chunks_.push_back(chunk);
  const Buffer& buffer = *chunk.buffer;
  if (buffer.is_written) {
    const Range part = chunk.bytes();
    saved_.insert(saved_.end(), bytes_at(part.start), bytes_at(part.end()));
    const Cells cells(buffer, part);
    const unsigned char* is_set = buffer.shadow.is_set + cells.first;
    if (!buffer.all_set) saved_.insert(saved_.end(), is_set, is_set + cells.count);
  }
  wait_if_full();
}

void Claims::put_off_read(const Buffer& buffer, std::size_t cell, Record record) {
  const sim::Unobserved unobserved;
  reads_.push_back({&buffer, cell, record});
  wait_if_full();
}

void Claims::wait_if_full() {
  constexpr std::size_t most_bytes = std::size_t{16} << 20;
  if (chunks_.size() * sizeof(Chunk) + saved_.size() + reads_.size() * sizeof(Read) > most_bytes)
    block_.take_turn();
}

void Claims::keep() {
  auto stint = block_.early_stints().begin();
  for (const Read& read : reads_) {
    if (read.record.tick() >= block_.began) {
      block_.note_read(*read.buffer, read.cell, read.record);
      continue;
    }
    while (stint[1].began <= read.record.tick()) ++stint;
    note_read_of_ended_block(read, stint->began);
  }
  forget();
}

// Like Block::note_read. But the order among that block's own threads no longer matters.
void Claims::note_read_of_ended_block(const Read& read, Tick block_began) const {
  const Launch& launch = run_.launch;
  const Shadow& shadow = read.buffer->shadow;
  const Record last = shadow.read[read.cell];
  if (last.tick() >= launch.began && last.tick() < block_began) {
    if (!launch.keeps_all_reads) return;
    if (shadow.other_read[read.cell].tick() < launch.began) shadow.other_read[read.cell] = last;
  }
  shadow.read[read.cell].store(read.record);
}

// Ahead of its turn, a batch replaces only records of earlier launches, which it follows.
void Claims::undo() {
  const char* saved = saved_.data();
  const auto restore = [&](void* to, std::size_t bytes) {
    std::memcpy(to, saved, bytes);
    saved += bytes;
  };
  for (const Chunk& chunk : chunks_) {
    const Buffer& buffer = *chunk.buffer;
    const Shadow& shadow = buffer.shadow;
    const Range part = chunk.bytes();
    const Cells cells(buffer, part);
    if (buffer.is_written) restore(bytes_at(part.start), part.bytes);
    if (buffer.is_written && !buffer.all_set) restore(shadow.is_set + cells.first, cells.count);
    for (Record* records : {shadow.write, shadow.read, shadow.other_read}) {
      for (std::size_t cell = cells.first; cell < cells.first + cells.count; ++cell) {
        if (records[cell].tick() >= block_.batch_began) records[cell] = {};
      }
    }
    buffer.sharing.owners[chunk.number].store(0, std::memory_order_release);
  }
  forget();
}

void Claims::forget() {
  chunks_.clear();
  saved_.clear();
  reads_.clear();
}

}  // namespace gpulearn::checker
