// Exercise 3: more elements than threads.
//
// This time the size of the grid is not yours to choose, so each thread has to loop. Square each
// element of x in place. In every pass, neighbouring threads should take neighbouring elements: a
// GPU then serves a whole warp with a few wide reads.
//
//     element   0 1 2 3 4 5 6 7 8 9
//     thread    0 1 2 3 0 1 2 3 0 1      with 2 blocks of 2 threads
#include "checks/03_grid_stride.hpp"

__global__ void square(float* x, int n) {
  const int first = BLANK("this thread's first element");
  const int stride = BLANK("the number of threads in the grid, from gridDim and blockDim");
  BLANK("a loop that squares each of this thread's elements", x, n, first, stride);
}

// x is in device memory. Leave this launch as it is.
void solve(float* x, int n, int blocks, int threads) { square<<<blocks, threads>>>(x, n); }
