// The long way for a kernel's access. It can handle any, and only it publishes events.
#include "analysis/core.hpp"
#include "analysis/library_code.hpp"

namespace gpulearn::checker {

void Core::long_way(Address address, std::size_t bytes, bool writes, Mode mode,
                    const void* instruction) {
  if (sim::unobserved_depth != 0) return;
  const sim::Unobserved unobserved;
  access({address, bytes, writes, mode, instruction});
}

void Core::on(const events::AtomicUsed& event) {
  const Address address = address_of(event.address);
  if (!is_threads_own(address))
    access({address, event.bytes, true, Mode::atomic, event.instruction, event.kind});
}

void Core::on(const events::TexelRead& event) {
  access({address_of(event.address), event.bytes, false, Mode::plain, event.instruction});
}

void Core::access(const Access& access) {
  Buffer* buffer = run_.buffers.near(access.address);
  if (buffer == nullptr) return faults_.outside_any_buffer(access);
  faults_.note_access(access.address);
  this->access(*buffer, access);
}

void Core::access(Buffer& buffer, const Access& access) {
  if (buffer.is_shared()) {
    if (!buffer.is_ready[0]) shared_.renew(buffer);
  } else if (buffer.launch != run_.launch.number) {
    begin_using(buffer, access);
  }
  if (!buffer.range.covers(access.range()) || buffer.freed)
    return faults_.outside_buffer(buffer, access);

  const std::size_t offset = access.address - buffer.range.start;
  const auto shift = static_cast<unsigned>(__builtin_ctzll(offset | access.bytes));
  if (shift < buffer.shadow.shift || buffer.shadow.write == nullptr) {
    if (!buffer.is_shared()) block_.run_alone();
    run_.buffers.need_shadow(buffer, shift);
  }
  const bool is_first_write = access.writes && !buffer.is_shared() && !buffer.is_written;
  if (!buffer.is_shared()) {
    if (is_first_write) block_.run_alone();
    if (access.mode != Mode::plain)
      block_.take_turn();  // What it does depends on its place in line.
    if (block_.has_company) claims_.claim(buffer, offset, access.bytes);
  }

  // A volatile write after a fence raises a flag, as an atomic would.
  const bool raises_flag =
      access.mode != Mode::plain && knowledge_.synchronise(buffer, access) && access.writes;
  const Record made(block_.now, Block::running_rank(), origin_of(access),
                    raises_flag ? Mode::atomic : access.mode);
  if (requests_ != nullptr) requests_->add(buffer, access, made);
  if (!buffer.unordered_transfers.empty()) check_against_transfers(buffer, access);

  const Shadow& shadow = buffer.shadow;
  const std::size_t first = offset >> shadow.shift;
  const std::size_t cells = access.bytes >> shadow.shift;
  const bool reads = access.is_atomic() ? access.atomic != sim::Atomic::exchanges : !access.writes;
  if (reads && !buffer.all_set && shadow.is_set[first] == 0 && buffer.is_unset(access.range()) &&
      (access.is_atomic() || !may_read_spare_cells(buffer, code_of(run_, made.origin())))) {
    const HeldReads::Read read{&buffer, access, run_.origins[made.origin()].spot};
    if (!held_reads_.hold(read)) publish_unset(read);
  }
  conflicts_.check(buffer, access, made);
  if (is_first_write) begin_writing(buffer);
  if (access.writes) return;
  if (Claims::needs_none(buffer)) {
    for (std::size_t i = 0; i < cells; ++i) claims_.note_read(buffer, first + i, made);
  } else {
    for (std::size_t i = 0; i < cells; ++i) block_.note_read(buffer, first + i, made);
  }
}

void Core::publish_unset(const HeldReads::Read& read) {
  block_.take_turn();
  bus_.publish(events::ReadUnset{block_.running_thread(), *read.buffer, read.access, read.spot});
}

void Core::begin_using(Buffer& buffer, const Access& access) {
  block_.run_alone();
  buffer.launch = run_.launch.number;
  buffer.is_written = false;
  if (buffer.element_bytes == 0 && access.bytes <= 16) buffer.element_bytes = access.bytes;
  run_.launch.touched.push_back(&buffer);
  run_.timeline.add_use(buffer);
  buffer.is_ready[0] = buffer.unordered_transfers.empty();
}

void Core::begin_writing(Buffer& buffer) {
  const Launch& launch = run_.launch;
  buffer.is_written = true;
  routes_.close_all();
  buffer.is_ready[1] = buffer.is_ready[0];
  buffer.writer = launch.operation;
  buffer.writer_launch = launch.number;
  buffer.writer_threads = launch.total_threads;
}

unsigned Core::origin_of(const Access& access) {
  Origins& origins = run_.origins;
  if (const unsigned known = origins.find(access.instruction); known != 0 || origins.is_full())
    return known;
  block_.take_turn();
  if (const unsigned known = origins.find(access.instruction)) return known;
  const unsigned peek = peeks_.empty() ? 0 : peeks_[Block::running_rank()].position;
  return origins.add(access.instruction, {run_.here(), access.atomic, peek, sim::in_tile_access()});
}

void Core::check_against_transfers(const Buffer& buffer, const Access& access) {
  for (const Transfer& transfer : buffer.unordered_transfers) {
    if (!transfer.clashes_with(access.range(), access.writes)) continue;
    block_.take_turn();
    return bus_.publish(events::StreamConflict{block_.running_thread(), buffer, access,
                                               transfer.operation, transfer.writes});
  }
}

}  // namespace gpulearn::checker
