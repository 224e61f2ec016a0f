// What a running kernel asks of the engine.
#pragma once

#include <gpulearn/sim/engine/block.hpp>
#include <gpulearn/sim/engine/job.hpp>
#include <gpulearn/sim/engine/workers.hpp>

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace gpulearn::detail::sim {

GPULEARN_SIM_API void reject_program(const char* problem, Site site) {
  tell_user(error_at(site) + problem);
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

GPULEARN_SIM_API Handover arrive_in_warp(WarpRequest request, Site site) {
  return runner(site).arrive_in_warp(request, site);
}

// Not inlined, so that its frame lies below all of the kernel's.
[[gnu::noinline]] inline Handover step_aside_below_caller() {
  return runner().step_aside(__builtin_frame_address(0));
}
GPULEARN_SIM_API Handover step_aside() { return step_aside_below_caller(); }

GPULEARN_SIM_API BarrierResult barrier_result() { return runner().barrier_result(); }
GPULEARN_SIM_API std::uint64_t warp_result() { return BlockRunner::current().result; }

GPULEARN_SIM_API void* dynamic_shared_memory() {
  struct Memory {
    char* start = map_buffer(opt_in_shared_limit);
    ~Memory() { unmap_buffer(start, opt_in_shared_limit); }
  };
  static thread_local const Memory memory;
  return memory.start;
}

GPULEARN_SIM_API void count_shared_bytes(std::size_t bytes, Site site) {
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
            ""});
  runner().abandon();
}

GPULEARN_SIM_API void check_launch_bounds(long long max_threads) {
  Job& job = runner().job();
  if (job.launch_bounds == 0) job.launch_bounds = static_cast<int>(max_threads);
  const auto threads = static_cast<long long>(volume(blockDim));
  if (threads <= max_threads) return;
  job.fail({cudaErrorInvalidValue,
            format("a block of %lld threads passes the kernel's __launch_bounds__ of %lld", threads,
                   max_threads),
            ""});
  runner().abandon();
}

GPULEARN_SIM_API int device_printf(const char* pattern, ...) {
  std::va_list values;
  va_start(values, pattern);
  const std::string text = format_list(pattern, values);
  va_end(values);
  if (active_runner == nullptr) {
    std::fwrite(text.data(), 1, text.size(), stdout);
  } else {
    const std::uint64_t block =
        (std::uint64_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    active_runner->job().print(block, text);
  }
  return static_cast<int>(text.size());
}

GPULEARN_SIM_API long long nanoseconds() {
  return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

GPULEARN_SIM_API void trap(const char* message) {
  runner().job().fail(
      {cudaErrorLaunchFailure,
       message == nullptr ? "gpulearn: error: " + thread_text() + " called __trap()" : "",
       message == nullptr ? "" : message});
  runner().abandon();
}

}  // namespace gpulearn::detail::sim
