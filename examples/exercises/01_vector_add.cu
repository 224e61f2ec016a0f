// Exercise 1: add two vectors.
//
// Every thread runs the same kernel. Each works out from its position which element is its own, and
// handles just that one. Make c[i] = a[i] + b[i] for each i below n.
//
// Replace each BLANK(...) with code. It says what belongs there, and lists the variables that you
// will need. To have your answer graded:
//
//     gpulearn-cc 01_vector_add.cu && ./a.out
#include "checks/01_vector_add.hpp"

__global__ void add(const float* a, const float* b, float* c, int n) {
  const int i =
      BLANK("this thread's index in the whole grid, from blockIdx, blockDim and threadIdx");
  if (BLANK("the guard: the last block may have more threads than elements", i, n)) {
    BLANK("store the sum of this thread's two elements", a, b, c, i);
  }
}

// The checks call this. a, b and c are in device memory.
void solve(const float* a, const float* b, float* c, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;  // Rounded up, so that no element is left out.
  add<<<blocks, threads>>>(a, b, c, n);
}
