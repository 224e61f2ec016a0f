// Allocations and shared arrays lie far apart in one arena, so an overrun lands in empty space that
// belongs to the buffer which was overrun. Freed addresses are not used again for a long time.
#pragma once

#include "analysis/memory/buffer.hpp"

namespace gpulearn::checker {

class Arena {
 public:
  // It is empty if there is no address space for it.
  Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { platform::release_pages(range_); }

  Range range() const { return range_; }
  // `address` is in the arena.
  Buffer* owner_of(Address address) const {
    return granules_[(address - range_.start) >> granule_shift];
  }
  // Gives the buffer its address. False if there is no room.
  bool place(Buffer& buffer, std::size_t bytes, std::size_t live_buffers);

 private:
  // The arena is divided into granules, each of which belongs to at most one buffer.
  static constexpr unsigned granule_shift = 17;

  // SIZE_MAX if there are not so many in a row.
  std::size_t find_granules(std::size_t count);

  Range range_;
  Zeros<Buffer*> granules_;
  std::size_t next_granule_ = 0;
};

}  // namespace gpulearn::checker
