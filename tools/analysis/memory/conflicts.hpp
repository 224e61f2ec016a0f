// Compares each access of one core with the earlier ones in the shadow, and publishes those pairs
// that nothing orders. The order in which the simulator happened to run them plays no part.
#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "analysis/memory/knowledge.hpp"

namespace gpulearn::checker {

class Conflicts {
 public:
  Conflicts(Run& run, const Bus& bus, Block& block, Knowledge& knowledge)
      : run_(run), bus_(bus), block_(block), knowledge_(knowledge) {}

  // A read is only compared: the caller notes it in the shadow. A write is noted too.
  void check(Buffer& buffer, const Access& access, Record record);

  // How many cells of global memory an origin was the launch's first to write, until keep().
  std::uint64_t& first_writes_by(unsigned origin) {
    FirstWrites& writes = first_writes_[origin];
    if (!std::exchange(writes.is_listed, true)) writing_origins_[writing_origin_count_++] = origin;
    return writes.count;
  }

  // A callback comes before its store, so a write that meets another access is judged a little
  // later, when its value can be compared: it may be the one that was there.
  bool has_pending_write() const { return pending_.buffer != nullptr; }
  void judge_pending_write();

  // Call one of these at the end of a batch.
  void keep();
  void undo();

 private:
  struct PendingWrite {
    bool is_same() const { return std::equal(old.begin(), old.end(), bytes_at(access.address)); }

    Buffer* buffer = nullptr;
    Access access{};
    Record earlier, later;
    bool earlier_wrote = false;
    bool was_set = false;
    std::vector<char> old;
  };

  struct FirstWrites {
    std::uint64_t count;
    bool is_listed;
  };

  bool check_read(Buffer& buffer, const Access& access, std::size_t cell, Record record);
  bool check_write(Buffer& buffer, const Access& access, std::size_t cell, Record record,
                   bool judged);
  [[gnu::noinline]] bool examine(Buffer& buffer, const Access& access, std::size_t cell,
                                 Record later, Record earlier, bool earlier_wrote);
  bool holds_old_value(const Buffer& buffer, Range value) const;
  bool may_overlap(Record earlier, bool earlier_wrote, Record later, bool later_wrote) const;
  bool is_peek(Record read, Record atomic) const;
  events::Party party(Record record, bool writes) const;
  void publish(const Buffer& buffer, const Access& access, Record later, Record earlier,
               bool earlier_wrote, bool changes_nothing) const;

  Run& run_;
  const Bus& bus_;
  Block& block_;
  Knowledge& knowledge_;
  PendingWrite pending_;
  // The rest is counted in this batch.
  bool used_atomics_ = false;
  unsigned writing_origin_count_ = 0;
  Zeros<FirstWrites> first_writes_ = make_zeros<FirstWrites>(Record::max_origins);
  Zeros<unsigned> writing_origins_ = make_zeros<unsigned>(Record::max_origins);
};

}  // namespace gpulearn::checker
