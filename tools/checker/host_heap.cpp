// The sizes of the program's own heap blocks, so that a copy can be stopped before it overruns one.
#include <map>
#include <mutex>

#include "checker/checks.hpp"

namespace gpulearn::checker::host_heap {
namespace {

struct Heap {
  std::mutex mutex;
  std::map<Address, std::size_t> blocks;
};

bool is_programs() {
  return sim::observer != nullptr && sim::unobserved_depth == 0 && !sim::in_kernel();
}

}  // namespace

void* allocated(void* block_start, std::size_t bytes) {
  if (block_start == nullptr || !is_programs()) return block_start;
  const sim::Unobserved unobserved;
  auto& heap = the<Heap>();
  const std::lock_guard lock(heap.mutex);
  // A library may have freed, unseen, what was here before.
  const Address start = address_of(block_start);
  heap.blocks.erase(heap.blocks.lower_bound(start), heap.blocks.lower_bound(start + bytes));
  if (const auto after = heap.blocks.lower_bound(start);
      after != heap.blocks.begin() && std::prev(after)->first + std::prev(after)->second > start) {
    heap.blocks.erase(std::prev(after));
  }
  heap.blocks[start] = bytes;
  return block_start;
}

void freed(const void* block_start) {
  if (block_start == nullptr || sim::observer == nullptr || sim::unobserved_depth != 0) return;
  const sim::Unobserved unobserved;
  auto& heap = the<Heap>();
  const std::lock_guard lock(heap.mutex);
  heap.blocks.erase(address_of(block_start));
}

std::size_t room_at(const void* pointer) {
  const sim::Unobserved unobserved;
  auto& heap = the<Heap>();
  const std::lock_guard lock(heap.mutex);
  const auto after = heap.blocks.upper_bound(address_of(pointer));
  if (after == heap.blocks.begin()) return SIZE_MAX;
  const Range found{std::prev(after)->first, std::prev(after)->second};
  return found.contains(address_of(pointer)) ? found.start + found.bytes - address_of(pointer)
                                             : SIZE_MAX;
}

}  // namespace gpulearn::checker::host_heap
