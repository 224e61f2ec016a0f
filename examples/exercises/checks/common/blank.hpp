// BLANK marks what a starter leaves out. The first one that runs says where it is, and stops.
#pragma once

#include <gpulearn/error.hpp>

#include <cstdio>
#include <cstdlib>

// BLANK("what belongs here", the names that it needs...) stands for an expression or a statement.
// In a kernel, list only its own variables: nvcc allows no reference to a constant of the file.
#define BLANK(...) exercise::blank(__FILE__, __LINE__, __VA_ARGS__)

#define EXERCISE_BLANK_MESSAGE "%s:%d: error: this blank is still to be filled in\nhelp: %s\n"

// Set while nvcc compiles for the GPU. The simulator defines __CUDA_ARCH__ for all code.
#if defined(GPULEARN_BACKEND_CUDA) && defined(__CUDA_ARCH__)
#define EXERCISE_ON_GPU
#endif

namespace exercise {

// A simulated kernel calls this too, so the checker must not take it for a kernel's accesses.
[[noreturn]] __attribute__((noinline, no_sanitize("thread"))) inline void stop_at_blank(
    const char* file, int line, const char* hint) {
  flockfile(stdout);  // Never unlocked, so that only one thread speaks.
  std::fprintf(stdout, EXERCISE_BLANK_MESSAGE, file, line, hint);
  std::fflush(stdout);
  std::_Exit(1);
}

#ifdef GPULEARN_BACKEND_CUDA
__device__ int blank_reached = 0;  // NOLINT(misc-definitions-in-headers): a program is one file.
#endif

template <class... Names>
__host__ __device__ int blank(const char* file, int line, const char* hint, Names&&... /*names*/) {
#ifdef EXERCISE_ON_GPU
  if (atomicExch(&blank_reached, 1) == 0) printf(EXERCISE_BLANK_MESSAGE, file, line, hint);
  asm volatile("exit;");  // A thread on a GPU can end only itself.
  return 0;
#else
  stop_at_blank(file, line, hint);
#endif
}

// Ends the program if a GPU's thread has stopped at a blank.
inline void stop_if_a_kernel_met_a_blank() {
#ifdef GPULEARN_BACKEND_CUDA
  int reached = 0;
  gpulearn::check(cudaMemcpyFromSymbol(&reached, blank_reached, sizeof reached));
  std::fflush(stdout);
  if (reached != 0) std::_Exit(1);
#endif
}

}  // namespace exercise
