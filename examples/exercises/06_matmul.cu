// Exercise 6: multiply two matrices.
//
// c = a * b, where a is rows x inner, b is inner x cols, and c is rows x cols. Give each element of
// c a thread, which multiplies a row of a with a column of b. Keep the running sum in a local
// variable: that is a register, and far cheaper than global memory.
#include "checks/06_matmul.hpp"

__global__ void multiply(const float* a, const float* b, float* c, int rows, int inner, int cols) {
  const int col = BLANK("this thread's column of c");
  const int row = BLANK("this thread's row of c");
  if (BLANK("whether this thread lies outside c", row, col, rows, cols)) return;

  float sum = 0;
  BLANK("a loop along the row of a and down the column of b", sum, a, b, row, col, inner, cols);
  BLANK("store the sum", c, row, col, cols, sum);
}

// All three matrices are in device memory, row after row.
void solve(const float* a, const float* b, float* c, int rows, int inner, int cols) {
  const dim3 threads(16, 16);
  dim3 blocks;
  BLANK("set blocks.x and blocks.y so that the grid covers c", blocks, threads, rows, cols);
  multiply<<<blocks, threads>>>(a, b, c, rows, inner, cols);
}
