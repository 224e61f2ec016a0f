#include "analysis/memory/arena.hpp"

#include <algorithm>

namespace gpulearn::checker {

Arena::Arena() {
  constexpr std::size_t smallest = std::size_t{32} << 20;
  constexpr bool has_64_bits = sizeof(Address) == 8;
  for (std::size_t bytes = std::size_t{1} << (has_64_bits ? 41 : 29); bytes >= smallest;
       bytes /= 2) {
    // Half of what can be had, so that under a limit on address space the shadows still fit.
    const std::size_t spare = has_64_bits ? bytes : 0;
    const Address room = address_of(platform::reserve_pages(bytes + spare));
    if (room == 0) continue;
    platform::release_pages({room + bytes, spare});
    granules_ = make_zeros<Buffer*>(bytes >> granule_shift);
    if (granules_ != nullptr) range_ = {room, bytes};
    return;
  }
}

bool Arena::place(Buffer& buffer, std::size_t bytes, std::size_t live_buffers) {
  constexpr std::size_t granule = std::size_t{1} << granule_shift;
  // Room behind it for a buffer of n bytes that is indexed as n doubles. Under a limit on address
  // space, many buffers have to lie closer together.
  const bool is_crowded = live_buffers > range_.bytes >> 22;
  const std::size_t before = is_crowded ? granule / 2 : 2 * granule;
  const std::size_t behind =
      std::min(7 * bytes, range_.bytes / 256) + (is_crowded ? granule / 4 : 5 * granule);
  const std::size_t count = (before + bytes + behind) / granule + 1;
  const std::size_t first = find_granules(count);
  if (first == SIZE_MAX) return false;

  const Address start = range_.start + first * granule;
  Buffer** const owners = &granules_[first];
  if (std::any_of(owners, owners + count, [](const Buffer* owner) { return owner != nullptr; }))
    platform::reset_pages({start, count * granule});
  buffer.range = {start + before, bytes};
  std::fill_n(owners, count, &buffer);
  return true;
}

// Goes round the arena, so that freed addresses are the last to be used again.
std::size_t Arena::find_granules(std::size_t count) {
  const std::size_t total = range_.bytes >> granule_shift;
  for (std::size_t run = 0, tried = 0; tried < 2 * total; ++tried) {
    if (next_granule_ == total) next_granule_ = run = 0;
    const Buffer* owner = granules_[next_granule_++];
    run = owner == nullptr || (owner->freed && !owner->is_kept) ? run + 1 : 0;
    if (run == count) return next_granule_ - count;
  }
  return SIZE_MAX;
}

}  // namespace gpulearn::checker
