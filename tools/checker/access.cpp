// Sends each access of the program to the checks that concern it.
#include <gpulearn/sim/engine/state.hpp>

#include <algorithm>
#include <cstring>

#include "checker/checks.hpp"

namespace gpulearn::checker {
namespace {

thread_local Range own_thread_locals;

[[gnu::noinline]] void first_touch(Buffer& buffer, const Access& access) {
  buffer.launch = launch->number;
  if (buffer.element_bytes == 0 && access.bytes <= 16) buffer.element_bytes = access.bytes;
  launch->touched.push_back(&buffer);
  if (!buffer.is_shared()) streams::first_touch(buffer);
}

// Shared memory starts afresh in each block. Its old records are told apart by their ticks.
[[gnu::noinline]] void renew_shared(Buffer& buffer) {
  buffer.block = block->began;
  if (buffer.home == Home::dynamic_shared && buffer.range.bytes != launch->dynamic_bytes) {
    buffer.drop_shadow();
    buffer.range.bytes = launch->dynamic_bytes;
  }
  buffer.need_shadow(2);
  std::memset(buffer.shadow.is_set, 0, buffer.shadow.cells);
}

[[gnu::noinline]] void access_by_kernel(Buffer& buffer, Access access) {
  const sim::Unobserved unobserved;
  if (buffer.is_shared() && buffer.block != block->began) renew_shared(buffer);
  if (buffer.launch != launch->number) first_touch(buffer, access);
  const std::size_t offset = access.address - buffer.range.start;
  if (offset >= buffer.range.bytes || access.bytes > buffer.range.bytes - offset || buffer.freed) {
    return bounds::outside_buffer(buffer, access);
  }
  const auto shift = static_cast<unsigned>(__builtin_ctzll(offset | access.bytes));
  if (shift < buffer.shadow.shift || buffer.shadow.write == nullptr) buffer.need_shadow(shift);

  // A volatile write after a fence raises a flag, as an atomic would.
  if (access.mode != Mode::plain && ordering::synchronise(access) && access.writes)
    access.mode = Mode::atomic;
  const Record record(now, running_rank(), origin_of(access), access.mode);
  if (counters::enabled) counters::count(buffer, access, record);
  if (!buffer.unordered_transfers.empty()) streams::check_against_transfers(buffer, access);

  unsigned char* is_set = buffer.shadow.is_set + (offset >> buffer.shadow.shift);
  const bool reads = !access.writes || (access.atomic != nullptr &&
                                        std::strncmp(access.atomic, "atomicExch", 10) != 0);
  if (reads && !buffer.all_set && *is_set == 0) unset::read_by_kernel(buffer, access);
  races::check(buffer, access, record);
  if (!access.writes || buffer.all_set) return;
  for (std::size_t cell = 0; cell < access.bytes >> buffer.shadow.shift; ++cell) is_set[cell] = 1;
  if (buffer.writer.number != launch->operation.number) {
    buffer.writer = launch->operation;
    buffer.writer_threads = launch->total_threads;
  }
}

[[gnu::noinline]] void access_by_kernel_elsewhere(const Access& access) {
  const sim::Unobserved unobserved;
  if (Buffer* buffer = buffer_near(access.address)) return access_by_kernel(*buffer, access);
  if (access.writes || !is_program_constant(access.address)) bounds::outside_any_buffer(access);
}

[[gnu::noinline]] void access_by_host(const Access& access) {
  const sim::Unobserved unobserved;
  const sim::LockedDevice device;  // Other host threads may be here too.
  if (unset::watched.contains(access.address)) unset::watched_access(access);
  Buffer* buffer = buffer_near(access.address);
  if (buffer == nullptr) return;
  if (buffer->element_bytes == 0 && (access.bytes == 4 || access.bytes == 8))
    buffer->element_bytes = access.bytes;
  const std::size_t offset = access.address - buffer->range.start;
  if (!buffer->host_may_use() || buffer->freed || offset >= buffer->range.bytes ||
      access.bytes > buffer->range.bytes - offset) {
    return bounds::wrong_on_host(*buffer, access);
  }
  streams::used_by_host(*buffer, access);
  if (!buffer->all_set) unset::used_by_host(*buffer, access);
}

}  // namespace

void begin_accesses_in_block() {
  if (own_thread_locals.bytes == 0) own_thread_locals = thread_local_range();
}

// Most accesses are to threadIdx, to a local variable or by host code, and end here.
void on_access(const Access& access) {
  const Address address = access.address;
  if (!sim::in_kernel()) {
    const bool concerns_us = arena.contains(address) || outside_arena.contains(address) ||
                             unset::watched.contains(address);
    if (concerns_us && sim::unobserved_depth == 0) access_by_host(access);
    return;
  }
  if (own_thread_locals.contains(address) || sim::unobserved_depth != 0) return;
  if (arena.contains(address)) {
    if (Buffer* buffer = granules[(address - arena.start) >> granule_shift])
      return access_by_kernel(*buffer, access);
  }
  if (!sim::is_on_thread_stack(reinterpret_cast<const void*>(address)))
    access_by_kernel_elsewhere(access);
}

}  // namespace gpulearn::checker
