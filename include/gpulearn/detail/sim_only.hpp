// What the library needs from the simulator beyond CUDA's API. cuda_only.hpp has the same names.
#pragma once

#include <gpulearn/sim/cuda_runtime.hpp>

namespace gpulearn::detail {

inline long long opaque(long long value) { return value; }

template <class Mistake>
[[noreturn, gnu::noinline, gnu::cold]] void reject_index(Mistake mistake,
                                                         const volatile void* data) {
  if (!sim::in_kernel()) mistake.raise();
  char text[1024];
  mistake.print([&](const char* pattern, auto... values) {
    snprintf(text, sizeof text, pattern, values...);
  });
  sim::trap_bad_index(const_cast<const void*>(data), text,
                      {mistake.where.file, mistake.where.line});
}

// The simulator's kernels are ordinary functions, loaded with the program.
template <class Tag>
void load_kernels_beside() {}

template <class Tag>
void keep_device_busy() {}

}  // namespace gpulearn::detail
