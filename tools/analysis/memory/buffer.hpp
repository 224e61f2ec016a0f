// A piece of memory that a kernel may use, and the shadow that remembers its accesses.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <list>
#include <string>
#include <vector>

#include "analysis/findings.hpp"
#include "analysis/memory/record.hpp"
#include "analysis/memory/stream_order.hpp"
#include "analysis/memory/zeros.hpp"

namespace gpulearn::checker {

// An entry for each cell of a buffer. The arrays are apart, so that an unused one costs no memory.
struct Shadow {
  static constexpr unsigned char rewritten = 2;

  unsigned shift = 2;  // A cell is 4 bytes, until something narrower is accessed.
  std::size_t cells = 0;
  std::size_t words = 0;            // The cells that are whole words: none, once they are narrower.
  Record* write = nullptr;          // The last write.
  Record* read = nullptr;           // The last read, of the first block to read it.
  Record* other_read = nullptr;     // An earlier read that the last does not follow.
  unsigned char* is_set = nullptr;  // It is `rewritten` if `old_bytes` has a value for the cell.
  char* old_bytes = nullptr;        // See Buffer::keep_old_value.
  Zeros<Record> memory;
};

// How batches that run side by side share a buffer: see claims.hpp.
struct Sharing {
  Zeros<std::atomic<Tick>> owners;  // For each chunk, the first tick of the last batch to use it.
  unsigned chunk_shift = 10;        // A block of 256 floats, until batches meet in one.
  bool has_many_readers = false;
};

// The launch of a graph that some work is part of.
struct GraphLaunch {
  std::uint64_t number = 0;  // Counted from 1.
  Spot spot;
  bool was_captured = false;  // That work's node.
};

// A piece of work in a stream, and the call that queued it.
struct Operation : Work {
  Spot spot;
  const char* what = "";
  GraphLaunch graph{};
  bool allocates = false;
};

// A copy, memset or library call on part of a buffer.
struct Transfer {
  bool clashes_with(Range other, bool other_writes) const {
    return (writes || other_writes) && range.overlaps(other) && !is_gap(other);
  }
  bool is_gap(Range part) const {
    if (pitch <= width || part.start < range.start) return false;
    const std::size_t offset = (part.start - range.start) % pitch;
    return offset >= width && offset + part.bytes <= pitch;
  }

  Operation operation;
  Range range;
  bool writes;
  std::size_t width = 0, pitch = 0;  // It may use only the first `width` of every `pitch` bytes.
};

enum class Home { device, managed, pinned, registered, variable, shared, dynamic_shared };

// What messages say of a buffer.
struct Description {
  void set_element(sim::Element element);

  std::string name;  // Of a variable or a shared array.
  std::string type;
  std::size_t element_bytes = 0;
  std::size_t element_alignment = 0;
  Spot made;
};

struct Buffer : Description {
  // Libraries write managed memory unseen. A byte that no longer holds this has been written.
  static constexpr unsigned char managed_filler = 0xCD;

  bool is_shared() const { return home >= Home::shared; }
  bool host_may_use() const {
    return home == Home::managed || home == Home::pinned || home == Home::registered;
  }
  bool holds_random_states() const { return type.rfind("curandState", 0) == 0; }
  const char* freeing_call() const;
  bool was_written_by_library() const { return writer.number != 0 && writer_threads == 0; }
  // Whether nothing has written any of these bytes. A struct's padding never gets set.
  bool is_unset(Range part) const;

  // Call it before a write. If that stores the value that was there, a race with a read does no
  // harm. `shift` is the shadow's.
  [[gnu::always_inline]] void keep_old_value(std::size_t cell, unsigned shift) const {
    if (!all_set) {
      const bool was_set = shadow.is_set[cell] != 0;
      shadow.is_set[cell] = was_set ? Shadow::rewritten : 1;
      if (!was_set) return;
    }
    const std::size_t offset = cell << shift;
    std::memcpy(shadow.old_bytes + offset, bytes_at(range.start + offset), 1U << shift);
  }

  void describe(const sim::Existing& memory);
  // "a buffer of 1000 floats", or "`tile`, a shared array of 256 ints".
  std::string text() const;
  // "element 12 of" that, or "byte 50 of" it if the type is not known.
  std::string text_at(Address address) const;
  long long element_at(Address address) const;
  // Makes this the draft's subject, and adds a note for the allocation or declaration.
  void explain_origin(Draft& draft) const;
  void explain_origin(Draft& draft, Address address) const;

  // What every access reads comes first.
  Range range;
  Home home = Home::device;
  bool freed = false;
  bool all_set = false;     // Nothing in it is to be called unset.
  bool is_ready[2] = {};    // A read, and a write, needs no preparation.
  bool is_written = false;  // By the last launch that touched it.
  // Every access before this tick precedes the running block's. In shared memory, those were to
  // another block's values.
  Tick settled = 0;
  Shadow shadow;
  Sharing sharing;
  std::uint64_t launch = 0;  // The last that touched it.

  report::ArrayId number = 0;
  Buffer* first_copy = nullptr;  // Each further core has a copy of a shared array, with its number.
  bool is_constant = false;
  bool is_cuda_array = false;
  std::string label;  // For reports, if it has no name: what the host code calls it.
  Address slot = 0;   // Where that is, in host memory.
  bool is_bookkeeping = false;
  bool is_kept = false;  // A graph may allocate it again, at the same address.
  Spot released;
  bool address_taken = false;    // A variable whose device address the host has asked for.
  std::size_t copied_bytes = 0;  // How far the host has filled it.
  Spot copied;

  std::vector<Transfer> transfers;            // Those that the host may not have waited for.
  std::vector<Transfer> unordered_transfers;  // Those that the running launch does not follow.
  std::list<Work> launches;  // Those that touched it, less some that later ones follow.

  Operation writer;  // The last launch that wrote it.
  std::uint64_t writer_launch = 0;
  std::uint64_t writer_threads = 0;

  // What one check tells the others, so that one mistake gets one finding.
  bool size_was_blamed = false;  // A finding has already said that it is too small.
  bool was_overrun = false;      // A launch that used it went out of bounds.
  bool used_after_free = false;
  Draft* duplicates = nullptr;
};

}  // namespace gpulearn::checker
