// A fiber is a stack on which one CUDA thread runs, and can be suspended.
#pragma once

#include <gpulearn/sim/context.hpp>
#include <gpulearn/sim/engine.hpp>
#include <gpulearn/sim/engine/pages.hpp>
#include <gpulearn/sim/engine/state.hpp>

#include <sys/mman.h>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace gpulearn::detail::sim {

// A GPU gives a thread at most 512 KiB. The rest is for the C library, which kernels call here.
inline constexpr std::size_t stack_bytes = std::size_t{640} << 10;
inline constexpr std::size_t guard_bytes = std::size_t{64} << 10;

enum class Waiting : unsigned char { no, at_barrier, in_warp, for_memory };

struct alignas(64) Fiber {
  // `number` staggers the stack tops, which would otherwise all compete for the same cache sets.
  Fiber(void (*entry)(), std::size_t number) : pages(map_pages(guard_bytes + stack_bytes)) {
    if (pages == nullptr) return;
    // A guard costs two of the 65,530 mappings that Linux allows a process, so they are rationed.
    if (++live() <= 24000) mprotect(pages, guard_bytes, PROT_NONE);
    context.stack = pages + guard_bytes;
    context.stack_bytes = stack_bytes - number % 64 * 192;
#ifdef GPULEARN_SIM_UCONTEXT
    getcontext(&context.saved);
    context.saved.uc_stack.ss_sp = pages + guard_bytes;
    context.saved.uc_stack.ss_size = context.stack_bytes;
    makecontext(&context.saved, entry, 0);
#else
#ifdef __x86_64__
    context.stack_pointer = top() - sizeof(void*);  // As after a call, from address 0.
#else
    context.stack_pointer = top();
#endif
    context.resume_at = reinterpret_cast<void*>(entry);
#endif
  }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() {
    if (pages == nullptr) return;
    unmap_pages(pages, guard_bytes + stack_bytes);
    --live();
  }

  static std::atomic<int>& live() {
    static std::atomic<int> count{0};
    return count;
  }

  char* top() const { return pages + guard_bytes + context.stack_bytes; }

  // A suspended thread keeps all its variables here, so an unchanged hash means it is going
  // nowhere.
  [[gnu::no_sanitize_address]] std::uint64_t hash() const {
    const auto* word = reinterpret_cast<const volatile std::uint64_t*>(stack_in_use);
    std::uint64_t hash = 0;
    for (; number_of(word) < number_of(top()); ++word) hash = (hash ^ *word) * 0x100000001b3;
    const auto* saved = reinterpret_cast<const unsigned char*>(&context);
    for (std::size_t i = 0; i < sizeof context; ++i) hash = (hash ^ saved[i]) * 0x100000001b3;
    return hash;
  }

  Context context;
  Fiber* next = nullptr;
  uint3 index{};
  unsigned rank = 0;

  Site site;
  Waiting waiting = Waiting::no;
  WarpRequest request{};
  std::uint64_t result = 0;
  const void* stack_in_use = nullptr;  // Set while it waits for memory.
  char* pages;
};

// First in, first out, through Fiber::next.
class FiberQueue {
 public:
  FiberQueue() = default;
  FiberQueue(const FiberQueue&) = delete;
  FiberQueue& operator=(const FiberQueue&) = delete;
  ~FiberQueue() = default;

  bool empty() const { return head_ == nullptr; }
  Fiber* front() const { return head_; }

  void push(Fiber* fiber) {
    fiber->next = nullptr;
    *tail_ = fiber;
    tail_ = &fiber->next;
  }

  Fiber* pop() {
    Fiber* fiber = head_;
    head_ = fiber->next;
    if (head_ == nullptr) tail_ = &head_;
    return fiber;
  }

  void take_all(FiberQueue& other) {
    if (other.empty()) return;
    *tail_ = other.head_;
    tail_ = other.tail_;
    other.clear();
  }

  void clear() {
    head_ = nullptr;
    tail_ = &head_;
  }

 private:
  Fiber* head_ = nullptr;
  Fiber** tail_ = &head_;
};

}  // namespace gpulearn::detail::sim
