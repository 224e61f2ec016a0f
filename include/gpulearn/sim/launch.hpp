// Starts a kernel, and runs the threads of one block.
#pragma once

#include <gpulearn/sim/engine.hpp>

#include <type_traits>

namespace gpulearn::detail::sim {

// Runs the block's threads from threadIdx on, as a plain loop into which the kernel can inline.
// A thread that reaches a barrier promotes the block to fibers; each call then runs one thread.
template <class Body>
void run_threads(const void* erased) {
  // A local copy lets the compiler keep the kernel's arguments in registers.
  constexpr bool cheap = std::is_trivially_copyable_v<Body> && sizeof(Body) <= 128;
  const std::conditional_t<cheap, Body, const Body&> body = *static_cast<const Body*>(erased);
  const dim3 size = blockDim;
  for (unsigned x = threadIdx.x;; x = 0) {
    for (; x < size.x; ++x) {
      threadIdx.x = x;
      body();
      if (block_has_fibers) return;
    }
    if (++threadIdx.y < size.y) continue;
    threadIdx.y = 0;
    if (++threadIdx.z == size.z) return;
  }
}

// Runs `call(arguments...)` once for each thread of the grid.
template <class Call, class... Args>
cudaError_t launch_call(const Config& config, const void* kernel, const char* name, Call call,
                        const Args&... arguments) {
  const auto body = [call, arguments...] { call(arguments...); };
  return run({config, kernel, name, run_threads<decltype(body)>, &body});
}

template <class... Params>
cudaError_t launch(const Config& config, void (*kernel)(Params...), const Params&... arguments) {
  return launch_call(config, reinterpret_cast<const void*>(kernel), nullptr, kernel, arguments...);
}

}  // namespace gpulearn::detail::sim
