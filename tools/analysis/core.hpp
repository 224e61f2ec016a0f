// Follows the blocks that one core runs, and turns their accesses into events for the checks.
#pragma once

#include <memory>
#include <optional>

#include "analysis/counters/request_log.hpp"
#include "analysis/memory/claims.hpp"
#include "analysis/memory/conflicts.hpp"
#include "analysis/memory/faults.hpp"
#include "analysis/memory/held_reads.hpp"
#include "analysis/memory/poison.hpp"
#include "analysis/memory/routes.hpp"

namespace gpulearn::checker {

class Core {
 public:
  // Make it on the thread that runs the blocks. Without `tallies`, nothing is counted.
  Core(Run& run, const Bus& bus, Tallies* tallies);

  // It is defined in word_access.hpp.
  [[gnu::always_inline]] inline void observe(Address address, std::size_t bytes, bool writes,
                                             Mode mode, const void* instruction);
  void check_copy(Range value) { faults_.check_copy(value, vector_sizes_); }
  void bad_index(const BadIndex& index) { faults_.bad_index(index); }
  void misaligned(const Misalignment& value) {
    faults_.misaligned(value, is_threads_own(value.address));
  }
  void bad_shift(const BadShift& shift);
  void bad_conversion(const BadConversion& conversion);
  void check_child(const sim::Launch& child);
  void* place_shared(const sim::Existing& variable);
  // A peek is a read that only decides whether an atomic is called. One may call another.
  void begin_peek(unsigned position);
  void end_peek();
  HeldReads& held_reads() { return held_reads_; }
  void use_held(unsigned ticket) {
    if (HeldReads::Read& read = held_reads_[ticket]; !std::exchange(read.was_used, true))
      publish_unset(read);
  }
  // The running thread has just stored an unset local variable, perhaps into shared memory.
  void forget_poisoned_store(const char* name, Spot spot);
  // For an event that only checks want.
  template <class Event>
  void pass_on(const Event& event) const {
    block_bus_.publish(event);
  }

  void on(const events::BatchBegan& event);
  void on(const events::TurnTaken& event);
  void on(const events::CompanyLeft& event);
  void on(const events::BatchEnded& event);
  void on(const events::BatchUndone& event);
  void on(const events::BlockBegan& event);
  void on(const events::BlockSuspended& event);
  void on(const events::BlockResumed& event);
  void on(const events::BlockEnded& event);
  void on(const events::BarrierReached& event) { block_bus_.publish(event); }
  void on(const events::BarrierReleased& event);
  void on(const events::GridBarrierReleased& /*event*/) { block_.pass_grid_barrier(); }
  void on(const events::GroupCopyBegan& event);
  void on(const events::TexelRead& event);
  void on(const events::WarpMet& event);
  void on(const events::AtomicUsed& event);
  void on(const events::VectorTypesUsed& event) { vector_sizes_ |= event.sizes; }
  void on(const events::Fenced& event) { knowledge_.fence(event.whole_device); }

  Block& block() { return block_; }
  // Null unless requests are counted.
  RequestLog* requests() const { return requests_.get(); }

 private:
  struct Peek {
    unsigned depth = 0;
    unsigned position = 0;  // Of the outermost.
  };

  // Most accesses are to threadIdx, or to a local variable.
  bool is_threads_own(Address address) const {
    return thread_locals_.contains(address) || is_on_stack(address);
  }
  [[gnu::always_inline]] static bool is_on_stack(Address address) {
    return address >= platform::stack_pointer() &&
           address < address_of(sim::current_turn->stack_top);
  }

  // ---- word_access.hpp
  [[gnu::always_inline]] inline bool is_blocked(const Route& route) const;
  [[gnu::always_inline]] inline bool follows(const Route& route, Record earlier, Record made) const;
  [[gnu::always_inline]] inline bool follows_write(const Route& route, Record write,
                                                   Record made) const;
  [[gnu::always_inline]] inline void read_word(const Route& route, std::size_t cell);
  [[gnu::always_inline]] inline void write_word(const Route& route, std::size_t cell);

  // ---- word_access.cpp
  void open_route(Address address, bool writes, const void* instruction);
  std::optional<Route> find_route(Address address, bool writes, const void* instruction);
  void read_word_too(const Route& route, std::size_t cell, Record made);
  void count_word(const Route& route, std::size_t cell, Record made, Op op);
  void give_way(const Route& route, std::size_t cell, bool writes);

  // ---- access.cpp. It takes no Access, so that its callers need no stack frame.
  [[gnu::noinline]] void long_way(Address address, std::size_t bytes, bool writes, Mode mode,
                                  const void* instruction);
  void access(const Access& access);
  void access(Buffer& buffer, const Access& access);
  void publish_unset(const HeldReads::Read& read);
  [[gnu::noinline]] void begin_using(Buffer& buffer, const Access& access);
  [[gnu::noinline]] void begin_writing(Buffer& buffer);
  unsigned origin_of(const Access& access);
  void check_against_transfers(const Buffer& buffer, const Access& access);

  Range thread_locals_ = platform::thread_local_range();
  Routes routes_;
  Run& run_;
  const Bus& bus_;
  std::unique_ptr<RequestLog> requests_;
  Block block_{run_};
  Knowledge knowledge_{run_, block_};
  Conflicts conflicts_{run_, bus_, block_, knowledge_};
  Claims claims_{run_, block_};
  SharedArrays shared_{run_, block_};
  Faults faults_{run_, bus_, block_, shared_};
  BlockBus block_bus_;
  // These are the running block's.
  HeldReads held_reads_;
  std::vector<Peek> peeks_;    // By rank. Empty until a thread begins one.
  unsigned vector_sizes_ = 0;  // Of the types such as float4 that it uses, or-ed.
};

}  // namespace gpulearn::checker
