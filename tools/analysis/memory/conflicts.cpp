#include "analysis/memory/conflicts.hpp"

#include <utility>

#include "analysis/library_code.hpp"

namespace gpulearn::checker {

void Conflicts::check(Buffer& buffer, const Access& access, Record record) {
  used_atomics_ |= access.is_atomic();
  // A struct is copied after the callbacks for both its write and its read.
  if (has_pending_write() &&
      (access.writes || !pending_.later.same_rank_as(record) || !pending_.is_same()))
    judge_pending_write();
  const std::size_t first = (access.address - buffer.range.start) >> buffer.shadow.shift;
  const std::size_t end = first + (access.bytes >> buffer.shadow.shift);
  bool judged = false;  // One conflict is enough for an access.
  if (access.writes) {
    if (!buffer.is_shared() && buffer.shadow.write[first].tick() < run_.launch.began)
      ++first_writes_by(record.origin());
    for (std::size_t cell = first; cell < end; ++cell)
      judged = check_write(buffer, access, cell, record, judged);
  } else {
    for (std::size_t cell = first; cell < end && !judged; ++cell)
      judged = check_read(buffer, access, cell, record);
  }
}

[[gnu::always_inline]] inline bool Conflicts::check_read(Buffer& buffer, const Access& access,
                                                         std::size_t cell, Record record) {
  const Record write = buffer.shadow.write[cell];
  if (!block_.plainly_follows(buffer, write, record, true))
    return examine(buffer, access, cell, record, write, true);
  if (write.mode() != Mode::atomic || write.tick() < buffer.settled) return false;
  // The last atomic may be this thread's own, and hide another's.
  const Record hidden = buffer.shadow.other_read[cell];
  return hidden.mode() == Mode::atomic && !block_.plainly_follows(buffer, hidden, record, true) &&
         !knowledge_.is_flag(buffer, access.address) &&
         examine(buffer, access, cell, record, hidden, true);
}

[[gnu::always_inline]] inline bool Conflicts::check_write(Buffer& buffer, const Access& access,
                                                          std::size_t cell, Record record,
                                                          bool judged) {
  const Shadow& shadow = buffer.shadow;
  const Record write = shadow.write[cell];
  if (!block_.plainly_follows(buffer, write, record, true)) {
    if (!block_.made(write)) block_.take_turn();  // Undoing would not bring that write back.
    judged = judged || examine(buffer, access, cell, record, write, true);
    if (write.mode() == Mode::atomic && record.mode() == Mode::atomic)
      block_.keep_other_read(buffer, shadow.other_read[cell], write, record);
  }
  const Record read = shadow.read[cell];
  if (read.tick() != 0) {  // Otherwise there is no other read either, and its page stays untouched.
    for (const Record earlier : {read, shadow.other_read[cell]}) {
      if (!judged && earlier.mode() != Mode::atomic &&
          !block_.plainly_follows(buffer, earlier, record, false)) {
        judged = examine(buffer, access, cell, record, earlier, false);
      }
    }
  }
  if (write.tick() < block_.old_values_before(buffer)) buffer.keep_old_value(cell, shadow.shift);
  shadow.write[cell] = record;
  return judged;
}

// Gives whether the two conflict.
bool Conflicts::examine(Buffer& buffer, const Access& access, std::size_t cell, Record later,
                        Record earlier, bool earlier_wrote) {
  if (may_overlap(earlier, earlier_wrote, later, access.writes)) return false;
  const bool same_launch = earlier.tick() >= run_.launch.began;
  if (same_launch && is_librarys_own_race(run_, buffer, earlier.origin(), later.origin(),
                                          used_atomics_ || run_.launch.has_atomics))
    return false;
  if (same_launch && knowledge_.covers(earlier)) return false;
  Access part = access;
  part.address = buffer.range.start + (cell << buffer.shadow.shift);
  part.bytes -= part.address - access.address;
  const Range value = part.range();
  const bool has_atomic =
      access.is_atomic() || run_.origins[earlier.origin()].atomic != sim::Atomic::none;
  if (!same_launch || has_atomic) {
    publish(buffer, part, later, earlier, earlier_wrote, false);
  } else if (access.writes) {
    pending_ = {&buffer,
                part,
                earlier,
                later,
                earlier_wrote,
                buffer.all_set || !buffer.is_unset(value),
                std::move(pending_.old)};
    pending_.old.assign(bytes_at(value.start), bytes_at(value.end()));
    if (earlier_wrote) return true;
    block_.take_turn();
    bus_.publish(events::WroteAfterRead{});
  } else {
    publish(buffer, part, later, earlier, true, holds_old_value(buffer, value));
  }
  return true;
}

// Whether no write that another thread may be racing with has changed it.
bool Conflicts::holds_old_value(const Buffer& buffer, Range value) const {
  const Shadow& shadow = buffer.shadow;
  for (Address at = value.start; at < value.end(); ++at) {
    const std::size_t offset = at - buffer.range.start;
    const std::size_t cell = offset >> shadow.shift;
    if (shadow.write[cell].tick() < (buffer.is_shared() ? run_.launch.began : run_.launch.met))
      continue;
    if ((!buffer.all_set && shadow.is_set[cell] != Shadow::rewritten) ||
        shadow.old_bytes[offset] != *bytes_at(at))
      return false;
  }
  return true;
}

bool Conflicts::may_overlap(Record earlier, bool earlier_wrote, Record later,
                            bool later_wrote) const {
  if (earlier.mode() == Mode::atomic && later.mode() == Mode::atomic) return true;
  if (earlier_wrote && later_wrote) return false;
  const auto [read, write] = earlier_wrote ? std::pair(later, earlier) : std::pair(earlier, later);
  return write.mode() == Mode::atomic && (read.mode() == Mode::is_volatile || is_peek(read, write));
}

// Textbooks read a value just before an atomic that checks it again: `old = *p` before atomicCAS,
// or `if (x > *max) atomicMax(max, x)`. gpulearn-cc marks the second form, and its atomic.
bool Conflicts::is_peek(Record read, Record atomic) const {
  const Origin& update = run_.origins[atomic.origin()];
  if (update.atomic == sim::Atomic::compares) return true;
  if (update.atomic == sim::Atomic::none || update.atomic == sim::Atomic::counts) return false;
  const unsigned peek = run_.origins[read.origin()].peek;
  // A .cpp file has no marks. There it is enough that the read was the first of the two to run.
  if (update.peek == 0) return peek != 0 || read.origin() < atomic.origin();
  return peek != 0 && peek <= update.peek;
}

void Conflicts::judge_pending_write() {
  if (!has_pending_write()) return;
  Buffer& buffer = *std::exchange(pending_.buffer, nullptr);
  const Range value = pending_.access.range();
  const bool is_same = pending_.is_same();
  if (!is_same || !pending_.earlier_wrote) {
    return publish(buffer, pending_.access, pending_.later, pending_.earlier,
                   pending_.earlier_wrote, is_same && pending_.was_set);
  }
  if (buffer.is_shared()) return;
  block_.take_turn();
  bus_.publish(events::RepeatedWrite{buffer, value, party(pending_.earlier, true),
                                     party(pending_.later, true)});
}

events::Party Conflicts::party(Record record, bool writes) const {
  return {run_.launch.thread_of(record), record.origin(), writes};
}

void Conflicts::publish(const Buffer& buffer, const Access& access, Record later, Record earlier,
                        bool earlier_wrote, bool changes_nothing) const {
  block_.take_turn();
  if (earlier.tick() < run_.launch.began) {
    return bus_.publish(events::StreamConflict{block_.running_thread(), buffer, access,
                                               *run_.timeline.launch_at(earlier.tick()),
                                               earlier_wrote});
  }
  const bool is_flag = earlier_wrote != access.writes &&
                       run_.origins[earlier.origin()].peek == Origin::flag &&
                       run_.origins[later.origin()].peek == Origin::flag;
  const events::Excuse excuse = is_flag           ? events::Excuse::flag
                                : changes_nothing ? events::Excuse::same_value
                                                  : events::Excuse::none;
  bus_.publish(events::Conflict{buffer, access, party(earlier, earlier_wrote),
                                party(later, access.writes),
                                used_atomics_ || run_.launch.has_atomics, excuse});
}

void Conflicts::keep() {
  Launch& launch = run_.launch;
  launch.has_atomics |= used_atomics_;
  for (unsigned i = 0; i < writing_origin_count_; ++i)
    launch.first_writes[writing_origins_[i]] += first_writes_[writing_origins_[i]].count;
  undo();
}

void Conflicts::undo() {
  pending_.buffer = nullptr;
  used_atomics_ = false;
  while (writing_origin_count_ > 0) first_writes_[writing_origins_[--writing_origin_count_]] = {};
}

}  // namespace gpulearn::checker
