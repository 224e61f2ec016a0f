// What a running kernel asks of the engine.
#pragma once

#include <gpulearn/sim/api/sync.hpp>
#include <gpulearn/sim/engine/block.hpp>
#include <gpulearn/sim/engine/job.hpp>
#include <gpulearn/sim/engine/workers.hpp>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <string>

namespace gpulearn::detail::sim {

GPULEARN_SIM_API void reject_program(const char* problem, Site site) {
  const Unobserved unobserved;
  if (own_seat != nullptr) own_seat->run_alone();
  tell_user(error_at(site) + problem);
  tell(events::ProgramRejected{});
  std::_Exit(EXIT_FAILURE);
}

inline BlockRunner& runner(Site site = {nullptr, 0}) {
  if (active_runner == nullptr) {
    reject_program(
        "host code used a barrier, a warp operation or shared memory, which only a "
        "kernel can\nhelp: start a kernel with a launch, as in kernel<<<blocks, threads>>>(...)",
        site);
  }
  return *active_runner;
}

GPULEARN_SIM_API Handover arrive_at_barrier(bool vote, Site site) {
  return runner(site).arrive_at_barrier(vote, site);
}

GPULEARN_SIM_API BarrierResult vote_at_barrier(bool vote, Site site) {
  hand_over(arrive_at_barrier(vote, site));
  return runner().barrier_result();
}

// Messages give the place of a warp's first lane. __activemask needs all its lanes' to be the same.
[[gnu::noinline]] inline Site users_site(WarpOp op, Site site) {
  const Unobserved unobserved;
  const bool is_shown = op != WarpOp::converge && runner(site).is_first_to_wait_in_warp();
  return is_shown ? observer->users_site(site) : site;
}

GPULEARN_SIM_API std::uint64_t meet_warp(WarpRequest request, Site site) {
  if (observer != nullptr && observer->may_call_libraries) site = users_site(request.op, site);
  hand_over(runner(site).arrive_in_warp(request, site));
  return BlockRunner::current().result;
}

// Not inlined, so that its frame lies below everything that the thread keeps on its stack.
[[gnu::noinline]] inline Handover step_aside() {
  return runner().step_aside(__builtin_frame_address(0));
}

GPULEARN_SIM_API void let_others_run() {
  if (in_kernel()) hand_over(step_aside());
}

GPULEARN_SIM_API void exit_thread() { runner().exit_thread(); }

GPULEARN_SIM_API void* dynamic_shared_memory() {
  struct Memory {
    char* start = map_buffer(opt_in_shared_limit);
    ~Memory() { unmap_buffer(start, opt_in_shared_limit); }
  };
  static thread_local const Memory memory;
  return memory.start;
}

[[gnu::noinline]] inline void add_shared_bytes(std::size_t bytes, Site site) {
  Job& job = runner(site).job();
  declared_shared_bytes += bytes;
  if (declared_shared_bytes > job.static_shared_bytes)
    job.static_shared_bytes = declared_shared_bytes;
  if (declared_shared_bytes > default_shared_limit) {
    reject_program(
        format("this kernel declares %zu bytes of __shared__ memory, and nvcc allows %zu",
               declared_shared_bytes, default_shared_limit)
            .c_str(),
        site);
  }
  const std::size_t dynamic = job.launch.config.shared_bytes;
  if (declared_shared_bytes + dynamic <= job.shared_limit) return;
  job.fail({cudaErrorInvalidValue,
            format("%zu static and %zu dynamic bytes of shared memory pass the limit of %zu",
                   declared_shared_bytes, dynamic, job.shared_limit),
            "", Call::Reason::too_much_shared});
  runner().abandon();
}

GPULEARN_SIM_API void count_shared_bytes(unsigned long long& seen, std::size_t bytes,
                                         const char* file, int line) {
  if (seen == running_launch) return;
  seen = running_launch;
  add_shared_bytes(bytes, {file, line});
}

GPULEARN_SIM_API void check_launch_bounds(long long max_threads) {
  Job& job = runner().job();
  if (job.launch_bounds == 0) job.launch_bounds = static_cast<int>(max_threads);
  const auto threads = static_cast<long long>(volume(blockDim));
  if (threads <= max_threads) return;
  job.fail({cudaErrorInvalidValue,
            format("a block of %lld threads passes the kernel's __launch_bounds__ of %lld", threads,
                   max_threads),
            "", Call::Reason::block_too_large});
  runner().abandon();
}

GPULEARN_SIM_API long long nanoseconds() {
  return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

GPULEARN_SIM_API void trap() {
  const Unobserved unobserved;
  runner().job().fail(
      {cudaErrorLaunchFailure, "gpulearn: error: " + thread_text() + " called __trap()", ""});
  runner().abandon();
}

GPULEARN_SIM_API void trap_bad_index(const SpanFault& fault) {
  const Unobserved unobserved;
  tell(events::BadSpanIndex{&fault});
  runner().job().fail({cudaErrorLaunchFailure, "",
                       error_at(fault.site) + fault.problem + "\nhelp: " + fault.cure + "\n"});
  runner().abandon();
}

[[gnu::noinline]] inline void enter_kernel_on_this_core(const char* parameters, Site site) {
  if (!in_kernel()) reject_program(called_without_launch, site);
  has_entered_kernel = true;
  Job& job = runner().job();
  if (!job.lineup || job.kernel_was_entered.exchange(true)) return;
  job.lineup->allow_company();
  tell(events::KernelEntered{parameters});
}

GPULEARN_SIM_API void enter_observed_kernel(const char* parameters, const char* file, int line) {
  if (!has_entered_kernel) enter_kernel_on_this_core(parameters, {file, line});
}

// The scheduler tells the observer of a thread that cannot pass the core on.
[[gnu::noinline]] inline Handover arrive_at_unusual_barrier(Site site) {
  if (current_turn->next == nullptr) return arrive_at_barrier(false, site);
  tell(events::BarrierReached{site});
  return pass_core_on();
}

// The observer need not hear of a thread that waits where the first one does.
GPULEARN_SIM_API Handover arrive_at_observed_barrier(const char* file, int line, int place) {
  if (current_turn->next == nullptr || line != barrier_site.line || place != barrier_site.place ||
      file != barrier_site.file)
    return arrive_at_unusual_barrier({file, line, place});
  prefetch_later_stack(current_turn);
  return pass_core_on();
}

[[gnu::flatten]] GPULEARN_SIM_API void wait_at_observed_barrier(const char* file, int line,
                                                                int place) {
  hand_over(arrive_at_observed_barrier(file, line, place));
}

GPULEARN_SIM_API void observe_atomic(const void* address, std::size_t bytes, Atomic kind) {
  if (unobserved_depth == 0)
    tell(events::AtomicUsed{address, bytes, kind, __builtin_return_address(0)});
}

GPULEARN_SIM_API void observe_group_copy() { tell(events::GroupCopyBegan{}); }

GPULEARN_SIM_API void observe_fence(bool whole_device) {
  if (in_kernel()) tell(events::Fenced{whole_device});
}

GPULEARN_SIM_API bool observe_subscripts(const Subscript* list) {
  for (; list->file != nullptr; ++list) tell(events::SubscriptListed{*list});
  return true;
}

GPULEARN_SIM_API void observe_vector_types(unsigned sizes) {
  if (in_kernel()) tell(events::VectorTypesUsed{sizes});
}

GPULEARN_SIM_API void* observed_shared(const void* declaration, std::size_t bytes, const char* name,
                                       Element element, Site site) {
  const Unobserved unobserved;
  return observer->place_shared({declaration, bytes, Space::device, name, element, site});
}

GPULEARN_SIM_API void label_buffer(const volatile void* slot, Label label) {
  if (observer == nullptr || slot == nullptr) return;
  const Unobserved unobserved;
  const LockedDevice device;
  const void* address = nullptr;
  std::memcpy(&address, const_cast<const void*>(slot), sizeof address);
  tell(events::Labelled{address, label, slot});
}

GPULEARN_SIM_API void* device_malloc(std::size_t bytes) {
  if (in_kernel() && !device_state().heap_is_in_use) device_state().heap_is_in_use = true;
  if (observer == nullptr || !in_kernel()) return std::malloc(bytes);
  const Unobserved unobserved;
  return observer->allocate_in_kernel(bytes);
}

}  // namespace gpulearn::detail::sim
