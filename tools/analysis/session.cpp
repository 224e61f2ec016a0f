#include "analysis/session.hpp"

#include <cstdlib>

#include "analysis/checks/all.hpp"
#include "analysis/library_code.hpp"

namespace gpulearn::checker {
namespace {

Home home_of(sim::Space space) {
  switch (space) {
    case sim::Space::pinned:
      return Home::pinned;
    case sim::Space::registered:
      return Home::registered;
    case sim::Space::managed:
      return Home::managed;
    case sim::Space::symbol:
    case sim::Space::constant:
      return Home::variable;
    default:
      return Home::device;
  }
}

}  // namespace

Session::Session(Environment& environment, const SourceFiles& files, Detail detail,
                 const std::optional<Gpu>& gpu)
    : run(environment), files_(files) {
  add_all_checks(bus, run);
  if (!detail.counts && !gpu) return;
  recorder_ = std::make_unique<Recorder>(run, files, detail, report_);
  recorder_->tallies().are_wanted = detail.counts;
  // The recorder comes second, because it takes each step's times from the estimator.
  if (gpu)
    estimator_ = &bus.add<Estimator>(*gpu, run, recorder_->tallies(), report_, detail.counts);
  if (detail.counts) bus.subscribe(*recorder_);
  estimates = gpu.has_value();
}

// What the session has no function for goes to the running core, or else straight to the checks.
template <class Event>
void Session::handle(const Event& event) {
  if constexpr (listens_to<Core, Event>) {
    if (running_core != nullptr) running_core->on(event);
  } else {
    if (running_core != nullptr) running_core->block().take_turn();
    bus.publish(event);
  }
}

void Session::on(const events::Event& event) {
  event.visit([this](const auto& typed) { this->handle(typed); });
}

report::Report& Session::finish(bool ended_well) {
  if (run.launch.is_running) {
    if (running_core != nullptr && running_core->block().is_first()) {
      if (running_core->block().is_early) handle(events::TurnTaken{});
      handle(events::CompanyLeft{});
      if (running_core->requests() != nullptr) running_core->requests()->close_all();
    }
    handle(events::LaunchEnded{false});
  }
  // After an error, the clean-up may never have been reached, or have failed.
  if (ended_well && !run.findings.any_error()) bus.publish(events::ProgramEnded{});
  for (Draft& draft : run.findings.drafts()) advise_on_call(run, draft);
  report_.findings = run.findings.finished(files_);
  report_.muted = run.findings.finished(files_, true);
  if (recorder_ != nullptr) recorder_->finish();
  return report_;
}

// ---- Memory

char* Session::allocate(std::size_t bytes, sim::Space space) {
  Buffer& buffer = run.buffers.allocate(bytes, home_of(space));
  buffer.made = run.here();
  bus.publish(events::BufferAllocated{buffer});
  return bytes_at(buffer.range.start);
}

void* Session::allocate_in_kernel(std::size_t bytes) {
  running_core->block().take_turn();
  const std::size_t limit = sim::limit(cudaLimitMallocHeapSize);
  const std::size_t used = run.kernel_heap.total_bytes();
  if (bytes >= limit - std::min(used, limit)) {
    bus.publish(
        events::KernelHeapFull{Block::running_rank(), bytes, limit, used, heap_before_launch_});
    return nullptr;
  }
  void* memory = bytes < SIZE_MAX / 2 ? std::malloc(bytes + kernel_heap_slack) : nullptr;
  if (memory != nullptr) run.kernel_heap.add({address_of(memory), bytes});
  return memory;
}

void* Session::place_shared(const sim::Existing& variable) {
  if (running_core != nullptr) return running_core->place_shared(variable);
  // An array outside any function is made along with the thread's other thread-local variables.
  sim::DeviceMutex device;
  const std::lock_guard lock(device);
  return own_core().place_shared(variable);
}

std::size_t Session::host_room(const void* address) {
  // The copy would overwrite whatever follows the pointer.
  if (const std::optional<WrittenCall> call = WrittenCall::current(sim::Written::Role::transfer)) {
    if (const sim::Operand* operand = call->stray_address()) return operand->target.bytes;
  }
  const Range block = run.host_heap.before(address_of(address));
  return block.contains(address_of(address)) ? block.end() - address_of(address) : SIZE_MAX;
}

sim::Site Session::users_site(sim::Site site) {
  const Spot spot = run.users_spot(site);
  return {spot.file, spot.line, spot.column};
}

bool Session::may_free(const void* block, const char* how) {
  if (running_core != nullptr) running_core->block().take_turn();
  if (!run.buffers.arena().range().contains(address_of(block))) {
    if (running_core != nullptr) run.kernel_heap.remove(address_of(block));
    end_host_array(run.host_heap, address_of(block));
    return true;
  }
  if (const Buffer* buffer = run.buffers.near(block))
    bus.publish(events::FreedAsHostMemory{*buffer, how});
  return false;
}

void Session::end_host_array(HeapBlocks& arrays, Address start) const {
  if (running_core == nullptr && !run.stand_ins.empty()) {
    if (const Range array = arrays.before(start);
        array.start == start && run.stand_ins.overlaps(array)) {
      sim::DeviceMutex device;
      const std::lock_guard lock(device);
      bus.publish(events::HostArrayEnding{array});
    }
  }
  arrays.remove(start);
}

void Session::host_access(const Access& access) {
  if (run.handovers.follow(access)) host_waited();
  Buffer* buffer = run.buffers.near(access.address);
  if (access.mode != Mode::plain) host_atomic(access, buffer);
  if (access.mode == Mode::atomic) return;
  if (run.watched.contains(access.address)) bus.publish(events::HostUsedWatchedMemory{access});
  if (run.unread_stand_ins.contains(access.address)) bus.publish(events::HostUsedStandIn{access});
  if (buffer == nullptr) return;
  if (buffer->element_bytes == 0 && (access.bytes == 4 || access.bytes == 8))
    buffer->element_bytes = access.bytes;
  if (!buffer->host_may_use() || buffer->freed || !buffer->range.covers(access.range()))
    return bus.publish(events::HostMisusedBuffer{*buffer, access});
  bus.publish(events::HostUsedBuffer{*buffer, access});
  if (access.writes) run.buffers.mark_set(*buffer, access.range());
}

// Or a volatile access. An atomic that updates a value reads it too, but that is no polling.
void Session::host_atomic(const Access& access, const Buffer* buffer) {
  if (buffer == nullptr || !buffer->range.covers(access.range())) return;
  const Address updated = std::exchange(host_updates_, access.writes ? access.address : 0);
  if (access.writes && access.mode == Mode::atomic) {
    bus.publish(events::HostUpdatedBuffer{access.address});
  } else if (!access.writes && (access.mode != Mode::atomic || updated != access.address) &&
             run.timeline.host_polls(*buffer, access.address)) {
    host_waited();
  }
}

// The check hears of the loop first, and may then have no more need to watch that memory.
bool Session::is_unread_stand_in(Range memory) const {
  if (run.unread_stand_ins.empty()) return false;
  for (const HeapBlocks* arrays : {&run.host_arrays, &run.host_heap}) {
    if (const Range array = arrays->before(memory.start);
        memory.bytes == 0 && array.contains(memory.start))
      memory = array;
  }
  if (!run.unread_stand_ins.overlaps(memory)) return false;
  sim::DeviceMutex device;
  const std::lock_guard lock(device);
  bus.publish(events::HostLoopBegan{memory});
  return run.unread_stand_ins.overlaps(memory);
}

bool Session::is_ordinary(Range memory) const {
  if (memory.start == 0 || run.buffers.arena().range().contains(memory.start)) return false;
  if (is_unread_stand_in(memory)) return false;
  if (memory.bytes == 0 && (run.buffers.any_registered() || run.watched.bytes != 0)) {
    // These may be any part of an array, so its size has to be known.
    const Range block = run.host_heap.before(memory.start);
    if (!block.contains(memory.start)) return false;
    memory = block;
  } else if (memory.bytes == 0) {
    memory = {memory.start - 1, 2};  // A pointer may be just behind a __device__ array.
  }
  if (memory.overlaps(run.watched) || memory.overlaps(run.handovers.span())) return false;
  if (!memory.overlaps(run.buffers.adopted_span())) return true;
  sim::DeviceMutex device;
  const std::lock_guard lock(device);
  return !run.buffers.any_adopted_in(memory);
}

void Session::handle(const events::Adopted& event) {
  const sim::Existing& memory = event.memory;
  if (run.buffers.near(memory.address) != nullptr) return;
  if (running_core != nullptr) running_core->block().run_alone();
  Buffer& buffer =
      run.buffers.adopt({address_of(memory.address), memory.bytes}, home_of(memory.space));
  buffer.describe(memory);
  if (memory.site.file == nullptr) buffer.made = run.here();
  buffer.is_constant = memory.space == sim::Space::constant;
}

void Session::handle(const events::Labelled& event) {
  // After an allocation that failed, the address is an old one or none.
  Buffer* buffer = run.buffers.live_at(event.address);
  if (buffer == nullptr || !buffer->label.empty()) return;
  buffer->label = event.label.name;
  buffer->slot = address_of(event.slot);
  buffer->is_bookkeeping = event.label.is_bookkeeping;
}

void Session::handle(const events::ArrayDeclared& event) {
  Buffer& buffer = *run.buffers.live_at(event.address);
  buffer.is_cuda_array = true;
  buffer.element_bytes = buffer.element_alignment = event.texel_bytes;
}

void Session::handle(const events::SymbolAddressTaken& event) {
  if (Buffer* buffer = run.buffers.near(event.address)) buffer->address_taken = true;
}

void Session::handle(const events::Released& event) {
  if (event.queue.waits) handle(events::HostWaitedForDevice{});
  Buffer* buffer = run.buffers.near(event.address);
  if (buffer == nullptr) return;
  if (!event.queue.waits)
    bus.publish(
        events::FreeQueued{*buffer, run.timeline.enqueue(event.queue.stream, run.here(), "free")});
  release(*buffer, event.queue.stream);
}

void Session::handle(const events::DeviceReset& event) {
  bus.publish(event);
  handle(events::HostWaitedForDevice{});
  for (Buffer* buffer : run.buffers.live()) release(*buffer, nullptr);
  run.kernel_heap.clear();
}

// Variables and shared arrays, which have names, are never freed.
void Session::release(Buffer& buffer, cudaStream_t stream) {
  if (!buffer.name.empty()) return;
  run.buffers.free(buffer);
  buffer.released = run.here();
  bus.publish(events::BufferFreed{buffer, stream});
}

// The engine has checked the range of every buffer that CUDA knows by these addresses.
void Session::handle(const events::Transferred& event) {
  bus.publish(event);
  const sim::Place* from = event.from;
  const sim::Box box = event.box;
  const sim::Queue queue = event.queue;
  const bool is_copy = from != nullptr;
  const char* name = event.name != nullptr ? event.name : is_copy ? "copy" : "memset";
  const Operation operation = run.timeline.enqueue(queue.stream, run.here(), name);
  Buffer* target = run.buffers.live_at(event.to.address);
  Buffer* source = is_copy ? run.buffers.live_at(from->address) : nullptr;
  bus.publish(events::TransferQueued{operation, queue.stream, target, source,
                                     box.width * box.rows * box.layers, is_copy});
  for (std::size_t layer = 0; layer < box.layers; ++layer) {
    for (std::size_t row = 0; row < box.rows; ++row) {
      const auto start = [&](sim::Place place) {
        return address_of(place.address) + layer * place.layer_pitch + row * place.pitch;
      };
      transfer_row({operation, {start(event.to), box.width}, true}, target,
                   is_copy ? start(*from) : 0, source, queue.waits);
    }
  }
  if (queue.waits) handle(events::HostWaitedForStream{queue.stream});
}

void Session::transfer_row(const Transfer& write, Buffer* target, Address from, Buffer* source,
                           bool host_waits) {
  const Transfer read{write.operation, {from, write.range.bytes}, false};
  for (const auto& [buffer, transfer] : {std::pair(source, &read), std::pair(target, &write)}) {
    if (buffer == nullptr) continue;
    bus.publish(events::BufferTransferred{*buffer, *transfer});
    run.timeline.add_transfer(*buffer, *transfer, host_waits);
  }
  if (source != nullptr) run.virtual_tables.note_copy_from(*source, read.range);
  Buffer* gappy = source != nullptr && !source->all_set ? source : nullptr;
  const bool is_to_host =
      target == nullptr || target->home == Home::pinned || target->home == Home::registered;
  bus.publish(events::RangeFilled{write.range, is_to_host ? gappy : nullptr, from});
  if (is_to_host || target->all_set) return;
  if (gappy != nullptr)
    return run.buffers.copy_set_marks(*target, write.range.start, *gappy, read.range);
  if (target->copied_bytes == 0) target->copied = write.operation.spot;
  target->copied_bytes += write.range.bytes;
  run.buffers.mark_set(*target, write.range);
}

void Session::handle(const events::Refused& event) {
  using Call = sim::Call::Kind;
  const Call call = event.call->kind;
  if (call == Call::allocate) {  // A program may try a size to see if it fits.
    run.failed_allocation = {run.here(), std::string("this allocation failed: ") + event.why};
    return bus.publish(events::AllocationFailed{event.call->bytes});
  }
  if (call == Call::copy || call == Call::launch || event.code == cudaErrorInvalidResourceHandle)
    run.buffers.excuse_unset_memory();
  bus.publish(event);
}

// ---- Streams

void Session::handle(const events::StreamCreated& event) {
  run.timeline.order.create(Timeline::handle_of(event.stream),
                            (event.flags & cudaStreamNonBlocking) == 0);
  bus.publish(event);
}

void Session::handle(const events::StreamDestroyed& event) {
  run.timeline.order.destroy(Timeline::handle_of(event.stream));
}

void Session::handle(const events::EventRecorded& event) {
  run.timeline.order.record(address_of(event.event), Timeline::handle_of(event.stream));
  bus.publish(event);
}

void Session::handle(const events::StreamWaited& event) {
  run.timeline.order.stream_waits(Timeline::handle_of(event.stream), address_of(event.event));
  bus.publish(event);
}

void Session::handle(const events::HostWaitedForStream& event) {
  run.timeline.order.host_waits_for_stream(Timeline::handle_of(event.stream));
  bus.publish(event);
  host_waited();
}

void Session::handle(const events::HostWaitedForEvent& event) {
  run.timeline.order.host_waits_for_event(address_of(event.event));
  bus.publish(event);
  host_waited();
}

void Session::handle(const events::HostWaitedForDevice& event) {
  run.timeline.order.host_waits_for_all();
  bus.publish(event);
  host_waited();
}

void Session::handle(const events::CallbackBegan& event) {
  run.timeline.begin_callback(event.stream);
  run.handovers.begin_callback(run.timeline.order.clock_of(Timeline::handle_of(event.stream)));
}

void Session::handle(const events::CallbackEnded& /*event*/) {
  run.timeline.end_callback();
  run.handovers.end_callback();
}

void Session::host_waited() {
  run.handovers.forget_finished();
  run.timeline.forget_finished();
  bus.publish(events::HostWaited{});
}

// ---- Launches

sim::Site Session::place_child(const sim::Launch& child) {
  running_core->check_child(child);
  const Spot spot = run.here();
  return {spot.file, spot.line, spot.column};
}

void Session::handle(const events::LaunchBegan& event) {
  const sim::Launch& started = *event.launch;
  Launch& launch = run.launch = Launch(started, run.launch.number + 1, run.reserve_ticks(1));
  const Spot spot = launch.is_child ? Spot(started.site_in_parent) : run.here();
  launch.operation = run.timeline.enqueue(started.config.stream, spot, "launch");
  // The kernel decides, because a graph launches it long after the library's call has returned.
  launch.operation.spot.code = run.environment.is_library_function(address_of(started.kernel))
                                   ? Code::library_function
                                   : Code::users;
  run.timeline.add_launch(launch.began, launch.operation);
  heap_before_launch_ = run.kernel_heap.total_bytes();
  may_call_libraries = run.environment.has_library_code() && !launch.is_librarys();
  if (launch.is_librarys()) run.origins.move_library_kernels(run.library_call());
  for (const sim::Argument& argument : launch.arguments) {
    Buffer* buffer = run.buffers.near(argument.pointer);
    if (buffer != nullptr && buffer->name.empty()) buffer->set_element(argument.element);
  }
  bus.publish(event);
}

void Session::handle(const events::LaunchEnded& event) {
  Launch& launch = run.launch;
  launch.is_running = false;
  // Whatever stopped a launch also cut short the work that later accesses were waiting for.
  launch.was_derailed |= !event.completed && !launch.drafts.empty() &&
                         launch.drafts.back().kind != Kind::race &&
                         launch.drafts.back().kind != Kind::uninitialized_read;
  bus.publish(events::LaunchEnding{});
  for (Draft& draft : launch.drafts) {
    draft.subject.launch = launch.number;
    if (!draft.withdrawn) run.findings.add_afterwards(std::move(draft));
  }
  bus.publish(event);
  run.fence_logs.clear();
  for (Buffer* buffer : launch.touched) buffer->is_ready[0] = buffer->is_ready[1] = false;
  // A kernel built with --fast writes without being seen, also when a checked file launches it.
  const bool was_seen =
      launch.is_observed && (launch.parameters != nullptr || !launch.touched.empty());
  if (!was_seen) run.virtual_tables.note_unseen_launch();
  if (launch.is_spoiled() || !event.completed || !was_seen) run.buffers.excuse_unset_memory();
}

void Session::handle(const events::BatchBegan& event) {
  running_core = &own_core();
  running_core->on(event);
}

void Session::handle(const events::BatchEnded& event) {
  std::exchange(running_core, nullptr)->on(event);
}

void Session::handle(const events::BatchUndone& event) {
  std::exchange(running_core, nullptr)->on(event);
}

Core& Session::own_core() {
  const std::lock_guard lock(cores_mutex_);
  std::unique_ptr<Core>& core = cores_[&threadIdx];
  if (core == nullptr)
    core = std::make_unique<Core>(run, bus, recorder_ != nullptr ? &recorder_->tallies() : nullptr);
  return *core;
}

}  // namespace gpulearn::checker
