// Every buffer of the run. It ends the program at once, with the cure, if the checker could not
// follow so much memory.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "analysis/memory/arena.hpp"

namespace gpulearn::checker {

class Buffers {
 public:
  explicit Buffers(Environment& environment) : environment_(environment) {}

  Buffer& allocate(std::size_t bytes, Home home);
  // A variable, or registered host memory.
  Buffer& adopt(Range range, Home home);
  // A core's copy of a shared array. The first copy is the one that all() lists.
  Buffer& copy_shared(const void* declaration, std::size_t bytes, Home home);
  void free(Buffer& buffer);
  // Allocates a freed buffer whose address was kept.
  void revive(Buffer& buffer);

  const Arena& arena() const { return arena_; }
  bool may_hold(Address address) const {
    return arena().range().contains(address) || adopted_span_.contains(address);
  }
  // The buffer at an address or, in the arena, the one whose surroundings it is in. Otherwise null.
  Buffer* near(Address address) const {
    if (arena().range().contains(address)) return arena().owner_of(address);
    return adopted_span_.contains(address) ? adopted_at(address) : nullptr;
  }
  Buffer* near(const volatile void* pointer) const { return near(address_of(pointer)); }
  Range adopted_span() const { return adopted_span_; }
  bool any_adopted_in(Range range) const;
  bool any_registered() const { return any_registered_; }
  // The buffer that holds this address, unless it is freed.
  Buffer* live_at(const void* pointer) const;

  // By number, which is the order of allocation.
  const std::deque<Buffer>& all() const { return all_; }
  Buffer& operator[](report::ArrayId number) { return all_[number]; }
  std::vector<Buffer*> live() const;

  // Makes the shadow if there is none, with cells no wider than 1 << shift.
  void need_shadow(Buffer& buffer, unsigned shift);
  void need_owners(Buffer& buffer);
  void mark_set(Buffer& buffer, Range part);
  // What was unset in the source stays so in the target.
  void copy_set_marks(Buffer& target, Address to, const Buffer& source, Range from);
  // After a mistake that loses data, later findings about unset memory would only repeat it.
  void excuse_unset_memory();

 private:
  Buffer& add(Home home);
  void place(Buffer& buffer, std::size_t bytes);
  Buffer* adopted_at(Address address) const;
  void expect_cost(const Buffer& buffer);
  void forget_cost(const Buffer& buffer);
  [[noreturn]] void run_out_of_memory(std::uint64_t needed) const;

  Environment& environment_;
  Arena arena_;
  Range adopted_span_;
  bool any_registered_ = false;
  std::deque<Buffer> all_;
  std::deque<Buffer> further_copies_;
  std::map<const void*, Buffer*> first_copies_;  // By declaration.
  std::map<report::ArrayId, Buffer*> live_;
  std::map<Address, Buffer*> adopted_;
  std::uint64_t expected_bytes_ = 0;  // The data and shadows of the live buffers, once in use.
  std::size_t limit_ = platform::memory_limit();
};

}  // namespace gpulearn::checker
