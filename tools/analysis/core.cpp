#include "analysis/core.hpp"

namespace gpulearn::checker {

Core::Core(Run& run, const Bus& bus, Tallies* tallies) : run_(run), bus_(bus) {
  if (tallies != nullptr) requests_ = std::make_unique<RequestLog>(run, block_, *tallies);
  bus.publish(events::CoreAdded{block_, block_bus_});
}

void* Core::place_shared(const sim::Existing& variable) {
  return bytes_at(shared_.place(variable).range.start);
}

void Core::bad_shift(const BadShift& shift) {
  block_.take_turn();
  bus_.publish(events::ShiftedTooFar{{block_.number, Block::running_rank()}, shift});
}

void Core::bad_conversion(const BadConversion& conversion) {
  block_.take_turn();
  bus_.publish(events::FloatDidNotFit{{block_.number, Block::running_rank()}, conversion});
}

void Core::check_child(const sim::Launch& child) {
  for (std::size_t i = 0; i < child.argument_count; ++i) {
    const Address address = address_of(child.arguments[i].pointer);
    const Buffer* buffer = run_.buffers.near(address);
    if (buffer != nullptr ? !buffer->is_shared() : !is_threads_own(address)) continue;
    block_.run_alone();
    bus_.publish(events::PassedPrivateMemory{block_.running_thread(), i + 1, buffer});
    block_.stop_launch();
  }
}

void Core::begin_peek(unsigned position) {
  if (peeks_.empty()) peeks_.resize(run_.launch.block_size);
  Peek& peek = peeks_[Block::running_rank()];
  if (peek.depth++ == 0) peek.position = position;
}

void Core::end_peek() {
  Peek& peek = peeks_[Block::running_rank()];
  if (--peek.depth == 0) peek.position = 0;
}

void Core::forget_poisoned_store(const char* name, Spot spot) {
  conflicts_.judge_pending_write();
  for (Buffer* array : shared_.all()) {
    const Shadow& shadow = array->shadow;
    for (std::size_t word = 0; array->is_ready[0] && word < shadow.words; ++word) {
      const Record write = shadow.write[word];
      if (write.tick() != block_.now || write.rank() != Block::running_rank() ||
          !is_poison({array->range.start + word * 4, 4}))
        continue;
      shadow.write[word] = {};
      shadow.is_set[word] = 0;
      block_.take_turn();
      bus_.publish(events::UnsetLocalShared{name, *array, spot});
    }
  }
}

void Core::on(const events::BatchBegan& event) {
  block_.begin_batch(*event.batch);
  if (block_.is_early || !block_.has_company) return;
  for (Buffer* buffer : run_.launch.touched) run_.buffers.need_owners(*buffer);
}

void Core::on(const events::TurnTaken& /*event*/) {
  block_.turn_taken();
  claims_.keep();
  if (requests_ != nullptr) requests_->keep();
}

void Core::on(const events::CompanyLeft& /*event*/) {
  block_.has_company = false;
  routes_.close_all();
}

void Core::on(const events::BatchEnded& event) {
  conflicts_.keep();
  if (requests_ != nullptr) requests_->keep();
  block_.end_batch();
  block_bus_.publish(event);
}

void Core::on(const events::BatchUndone& event) {
  claims_.undo();
  conflicts_.undo();
  if (requests_ != nullptr) requests_->undo();
  block_.has_company = false;
  block_bus_.publish(event);
}

void Core::on(const events::BlockBegan& event) {
  block_.begin(event.number);
  shared_.begin_block();
  routes_.close_all();
  knowledge_.forget();
  peeks_.clear();
  held_reads_.forget();
  vector_sizes_ = 0;
  if (requests_ != nullptr) requests_->begin_block();
  block_bus_.publish(event);
}

void Core::on(const events::BlockSuspended& event) {
  conflicts_.judge_pending_write();
  conflicts_.keep();
  run_.launch.keeps_all_reads = true;
  block_bus_.publish(event);
}

void Core::on(const events::BlockResumed& event) {
  block_.resume();
  routes_.close_all();
  block_bus_.publish(event);
}

void Core::on(const events::BlockEnded& event) {
  conflicts_.judge_pending_write();
  block_bus_.publish(event);
  if (requests_ != nullptr) requests_->close_all();
}

void Core::on(const events::BarrierReleased& event) {
  conflicts_.judge_pending_write();
  if (requests_ != nullptr) requests_->pass_barrier();
  block_bus_.publish(event);
  const Tick previous = block_.barrier;
  block_.pass_barrier();
  knowledge_.share_in_block(previous);
}

void Core::on(const events::GroupCopyBegan& /*event*/) {
  if (run_.launch.has_group_copies) return;
  block_.run_alone();
  run_.launch.has_group_copies = true;
}

void Core::on(const events::WarpMet& event) {
  block_bus_.publish(event);
  const sim::WarpOp op = event.requests[__builtin_ctz(event.group)]->op;
  block_.meet_in_warp(event.warp, event.group, op == sim::WarpOp::sync);
  knowledge_.share_in_warp(event.warp, event.group);
}

}  // namespace gpulearn::checker
